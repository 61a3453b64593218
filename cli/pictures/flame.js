// The controls of a flame graph: zoom, search, tooltips and keys. It runs in HTML and in SVG documents.
/* global FlameAddress, FlameCanvas, FlameSearch, FlameTree */
'use strict';

(() => {
  const { ROW } = FlameCanvas;
  const ZOOM_MS = 180;
  const SETTLE_MS = 150; // Browsers refuse to change the address with every turn of the wheel.
  const MOST_LISTED = 8;
  const HELP = 'Click to zoom · Ctrl+wheel to scale, drag to pan · Arrows select, Enter zooms, Esc resets · / search, N next';

  // Strings among the children become text, never markup.
  function element(tag, attributes, ...children) {
    const made = document.createElementNS('http://www.w3.org/1999/xhtml', tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children.filter(Boolean));
    return made;
  }

  function costText(cost, data) {
    const digits = (number) => number.toLocaleString('en', Math.abs(number) < 100
      ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
    const [names, step] = data.nanoseconds ? [['ns', 'µs', 'ms', 's'], 1000]
      : data.unit === 'bytes' ? [['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'], 1024]
        : [[data.unit === 'count' ? '' : data.unit], 1];
    let number = cost * (data.nanoseconds || 1);
    let i = 0;
    for (; i + 1 < names.length && Math.abs(number) >= 999.5; i++) number /= step;
    return cost ? `${digits(number)} ${names[i]}`.trim() : '0';
  }

  function shareText(cost, whole) {
    const percent = whole ? (100 * cost) / whole : 0;
    return percent > 0 && percent < 0.05 ? '<0.1%' : `${percent.toFixed(1)}%`;
  }

  function changeText(now, before) {
    if (!before || !now) return now ? 'new' : before ? 'gone' : '';
    return `${now >= before ? '+' : '−'}${Math.abs((100 * (now - before)) / before).toFixed(1)}%`;
  }

  // "12.5%", or for two different ends "10.1–12.5%".
  function rangeText([least, most], textOf) {
    return textOf(least) === textOf(most) ? textOf(most) : `${textOf(least).replace(/%$/, '')}–${textOf(most)}`;
  }

  class Flame {
    // With `ownsPage`, keys work wherever the focus is, and the view is kept in the URL.
    constructor(root, data, ownsPage) {
      Object.assign(this, { root, data, ownsPage, tree: FlameTree.read(data), view: {} });
      this.build();
      this.restore(ownsPage ? FlameAddress.read() : { search: data.search });
      if (ownsPage) addEventListener('hashchange', () => this.restore(FlameAddress.read()));
      this.listenToPointer();
      (ownsPage ? document : root).addEventListener('keydown', (event) => this.onKey(event));
      new ResizeObserver(() => this.paint()).observe(this.scroller);
      matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.paint());
    }

    choice(property, off, on) {
      const buttons = [off, on].map((label, i) => {
        const button = element('button', { type: 'button' }, label);
        button.addEventListener('click', () => this.choose(property, i === 1));
        return button;
      });
      this.choices.set(property, buttons);
      return element('div', { class: 'choice', role: 'group' }, ...buttons);
    }

    build() {
      const { data } = this;
      this.choices = new Map();
      this.field = element('input', { type: 'search', placeholder: 'Search functions', 'aria-label': 'Search functions' });
      this.matchText = element('span', { class: 'flame-matches', role: 'status' });
      this.found = element('div', { class: 'flame-found', role: 'group', 'aria-label': 'Functions that match' });
      this.reset = element('button', { type: 'button' }, 'Reset zoom');
      this.canvas = element('canvas', {});
      this.spacer = element('div', {}, this.canvas);
      this.scroller = element('div', { class: 'flame-view', tabindex: 0, role: 'application', 'aria-label': data.title },
        this.spacer);
      this.status = element('div', { class: 'flame-status', 'aria-live': 'polite' });
      this.tip = element('div', { class: 'flame-tip', hidden: '' });
      this.painter = new FlameCanvas(this.canvas, data);
      const bar = element('div', { class: 'flame-bar' },
        !data.isInverted && this.choice('isInverted', 'Top down', 'Inverted'),
        data.hasBase && this.choice('byBase', 'New widths', 'Base widths'),
        this.reset,
        data.hasBase && element('span', { class: 'flame-legend' }, 'less', element('i', {}), 'more'),
        element('div', { class: 'flame-search' }, this.matchText, this.field, this.found));
      this.root.replaceChildren(bar, this.scroller, this.status, this.tip);
      this.reset.addEventListener('click', () => this.zoom(this.top));
      this.field.addEventListener('input', () => {
        this.search();
        this.remember();
      });
      this.found.addEventListener('mousedown', (event) => event.preventDefault()); // It closes when the focus leaves.
      this.scroller.addEventListener('scroll', () => this.paint());
    }

    choose(property, value) {
      if (!this.choices.has(property)) return;
      this[property] = value;
      this.layOut();
      this.zoom(this.top, 0);
    }

    layOut() {
      const frames = this.isInverted ? (this.invertedFrames ??= FlameTree.invert(this.tree)) : this.tree.frames;
      const { top, rows } = FlameTree.layOut(frames, this.byBase, this.data);
      this.top = top;
      Object.assign(this.view, { rows, hovered: null, zoomed: top, left: 0, right: top.width });
      this.spacer.style.height = `${rows.length * ROW}px`;
      for (const [property, buttons] of this.choices) {
        buttons.forEach((button, i) => button.setAttribute('aria-pressed', this[property] === (i === 1)));
      }
      this.search();
    }

    // The address is left as it is, so a zoom that this run lacks still holds for the next.
    restore(saved) {
      this.isInverted = !this.data.isInverted && Boolean(saved.inverted);
      this.byBase = Boolean(this.data.hasBase && saved.base);
      this.field.value = saved.search ?? '';
      this.layOut();
      const box = FlameAddress.boxOf(saved, this.top, this.view.rows);
      this.glide(box, 0);
      const span = FlameAddress.spanOf(saved, box);
      if (span) this.pan(...span);
    }

    remember() {
      clearTimeout(this.settling);
      if (!this.ownsPage) return;
      FlameAddress.write({ inverted: this.isInverted, base: this.byBase, search: this.field.value.trim() }, this.view.zoomed,
        this.isPanned && this.view);
    }

    paint() {
      const { scroller, view } = this;
      const height = Math.min(scroller.clientHeight, view.rows.length * ROW);
      Object.assign(view, { width: scroller.clientWidth, height, scrollTop: scroller.scrollTop });
      this.reset.disabled = view.left <= 0 && view.right >= this.top.width;
      this.painter.paint(view);
    }

    zoom(box, duration = matchMedia('(prefers-reduced-motion)').matches ? 0 : ZOOM_MS) {
      this.glide(box, duration);
      this.remember();
    }

    glide(box, duration) {
      const { view } = this;
      const { left = 0, right = 0 } = view;
      const start = performance.now();
      const step = () => {
        const rest = duration ? (1 - Math.min(1, (performance.now() - start) / duration)) ** 3 : 0;
        view.left = left * rest + box.x * (1 - rest);
        view.right = right * rest + (box.x + box.width) * (1 - rest);
        this.paint();
        if (rest > 0) this.animation = requestAnimationFrame(step);
      };
      cancelAnimationFrame(this.animation);
      view.zoomed = box;
      this.isPanned = false;
      this.select(box === this.top ? null : box);
      step();
    }

    pan(left, span) {
      const width = Math.min(this.top.width, Math.max(span, this.top.width * 1e-7));
      this.view.left = Math.max(0, Math.min(left, this.top.width - width));
      this.view.right = this.view.left + width;
      this.isPanned = true;
      cancelAnimationFrame(this.animation);
      this.paint();
    }

    panByHand(left, span) {
      this.pan(left, span);
      clearTimeout(this.settling);
      this.settling = setTimeout(() => this.remember(), SETTLE_MS);
    }

    select(box) {
      const { scroller, data } = this;
      this.view.selected = box;
      const y = box ? box.depth * ROW : 0;
      scroller.scrollTop = Math.min(y, Math.max(scroller.scrollTop, y + 3 * ROW - scroller.clientHeight));
      if (!box) {
        this.status.replaceChildren(element('span', { class: 'flame-help' }, this.view.rows.length ? HELP : 'There is nothing to draw.'));
        return;
      }
      const about = box.isLowerBound ? 'at least ' : box.fn.hasEstimatedFrames ? 'about ' : '';
      const now = `${costText(box.total, data)} (${shareText(box.total, data.whole)})`;
      const before = `${costText(box.baseTotal, data)} (${shareText(box.baseTotal, data.baseWhole)})`;
      this.setStatus(box.fn, box.isGone ? `${about}${costText(box.width / data.scale, data)} gone`
        : box.fn.isMerged ? (this.byBase ? before : now)
          : data.hasBase ? `${about}${before} → ${now}, ${changeText(box.total, box.baseTotal)}` : about + now);
    }

    setStatus(fn, figures) {
      const { data } = this;
      const link = (url, label) => url && fn.link && element('a', { href: url + encodeURIComponent(fn.link) }, label);
      this.status.replaceChildren(...[element('b', {}, fn.name), element('span', {}, figures),
        link(data.functionLink, 'Open function'), link(data.focusLink, 'Focus')].filter(Boolean));
    }

    // Of all the stacks that hold any of the functions, drawn or not.
    shareOf(functions) {
      const { data, tree } = this;
      const side = (isBase) => rangeText(FlameSearch.costOf(functions, tree.frames, isBase),
        (cost) => shareText(cost, isBase ? data.baseWhole : data.whole));
      const about = functions.some((fn) => fn.hasEstimatedTotal) ? 'about ' : '';
      return about + (data.hasBase ? `${side(true)} → ${side(false)}` : side(false));
    }

    search() {
      const text = this.field.value.trim();
      const functions = text ? FlameSearch.functionsOf(text, text === this.data.search, this.tree.functions) : [];
      this.matched = functions;
      this.matches = FlameSearch.mark(this.view.rows, new Set(functions));
      this.view.isSearching = Boolean(text);
      const count = this.matches.length;
      this.matchText.textContent = !text ? '' : !functions.length ? 'No match'
        : `${count ? `${count} ${count === 1 ? 'match' : 'matches'}` : 'Too narrow to draw'}, ${this.shareOf(functions)}`;
      this.found.replaceChildren(...functions.slice(0, MOST_LISTED).map((fn) => {
        const button = element('button', { type: 'button', title: fn.file }, element('b', {}, fn.name), element('span', {}, this.shareOf([fn])));
        button.addEventListener('click', () => {
          this.goTo(fn);
          this.scroller.focus();
        });
        return button;
      }), functions.length > MOST_LISTED ? element('p', {}, `and ${functions.length - MOST_LISTED} more`) : '');
      this.found.hidden = !functions.length;
      this.paint();
    }

    goTo(fn) {
      const box = FlameSearch.widest(this.view.rows, (each) => each.fn === fn);
      this.zoom(box ?? this.top);
      if (!box) this.setStatus(fn, `${this.shareOf([fn])} in all, in frames too narrow to draw`);
    }

    nextMatch(step) {
      const { matches } = this;
      const at = matches.indexOf(this.view.selected);
      this.found.hidden = true;
      if (matches.length) this.zoom(matches.at(at < 0 ? 0 : (at + step) % matches.length));
      else if (this.matched.length) this.goTo(this.matched[0]);
    }

    costTable(box) {
      const { data } = this;
      const { fn } = box;
      const costs = (range) => rangeText(range, (cost) => costText(cost, data));
      const line = (label, now, before, least = now, baseLeast = before) => element('tr', {}, element('th', {}, label),
        ...(data.hasBase ? [costs([baseLeast, before]), costs([least, now]), least === now && baseLeast === before ? changeText(now, before) : '']
          : [costs([least, now]), rangeText([least, now], (cost) => shareText(cost, data.whole))]).map((text) => element('td', {}, text)));
      const isUpright = !this.isInverted && !data.isInverted;
      return element('table', {},
        data.hasBase && element('tr', {}, ...['', 'Base', 'New', 'Change'].map((text) => element('th', {}, text))),
        line(box.isLowerBound ? 'At least' : fn.hasEstimatedFrames ? 'About' : 'Total', box.total, box.baseTotal),
        isUpright && line(box.depth ? 'Self' : 'No stack', box.self, box.baseSelf),
        !fn.isPlain && line(`${fn.hasEstimatedTotal ? 'About' : 'Total'}, all calls`, fn.total, fn.baseTotal, fn.least, fn.baseLeast),
        !fn.isPlain && line('Self, all calls', fn.self, fn.baseSelf));
    }

    hover(box, event) {
      const { tip, data } = this;
      if (box !== this.view.hovered) {
        this.view.hovered = box;
        this.paint();
      }
      tip.hidden = !box;
      this.canvas.style.cursor = box ? 'pointer' : '';
      if (!box) return;
      const note = box.isGone ? `${costText(box.width / data.scale, data)} in paths that only the base has`
        : box.fn.isMerged ? `${costText(box.width, data)} in frames too narrow to draw` : box.fn.file;
      tip.replaceChildren(element('b', {}, box.fn.name), element('p', {}, note), box.fn.isMerged ? '' : this.costTable(box));
      const below = event.clientY + 18;
      tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
      tip.style.top = `${below + tip.offsetHeight > innerHeight ? event.clientY - tip.offsetHeight - 10 : below}px`;
    }

    listenToPointer() {
      const { canvas, view } = this;
      const boxOf = (event) => FlameCanvas.boxAt(event.offsetX, event.offsetY, view);
      let drag = null;
      canvas.addEventListener('pointerdown', (event) => (drag = { x: event.clientX, left: view.left }));
      canvas.addEventListener('pointerleave', () => this.hover(null));
      canvas.addEventListener('pointermove', (event) => {
        const span = view.right - view.left;
        const isDragging = drag && event.buttons && (drag.hasMoved ||= Math.abs(event.clientX - drag.x) > 4);
        if (isDragging) this.panByHand(drag.left - ((event.clientX - drag.x) * span) / view.width, span);
        this.hover(isDragging ? null : boxOf(event), event);
      });
      canvas.addEventListener('click', (event) => {
        const box = drag?.hasMoved ? null : boxOf(event);
        this.hover(null);
        if (box) this.zoom(box.depth || box.isGone ? box : this.top);
      });
      canvas.addEventListener('wheel', (event) => {
        const span = view.right - view.left;
        const scaled = span * 1.004 ** Math.max(-60, Math.min(60, event.deltaY * 3));
        if (event.ctrlKey || event.metaKey) this.panByHand(view.left + ((span - scaled) * event.offsetX) / view.width, scaled);
        else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.panByHand(view.left + (event.deltaX * span) / view.width, span);
        else return;
        event.preventDefault();
      }, { passive: false });
    }

    move(pick) {
      const { view } = this;
      const box = view.selected ? pick(view.selected) : this.top.children[0];
      if (!box || box === this.top) return;
      if (box.x >= view.right || box.x + box.width <= view.left) this.zoom(box);
      this.select(box);
      this.paint();
    }

    clear() {
      this.field.value = '';
      this.search();
      this.remember();
      this.scroller.focus();
    }

    onKey(event) {
      const { view } = this;
      const beside = (step) => (box) => view.rows[box.depth][view.rows[box.depth].indexOf(box) + step];
      const inField = { Enter: () => this.nextMatch(event.shiftKey ? -1 : 1), Escape: () => this.clear() };
      const elsewhere = {
        ArrowUp: () => this.move((box) => box.parent),
        ArrowDown: () => this.move((box) => box.children[0]),
        ArrowLeft: () => this.move(beside(-1)),
        ArrowRight: () => this.move(beside(1)),
        Enter: () => this.zoom(view.selected ?? this.top),
        Escape: () => (this.reset.disabled && !view.selected ? this.clear() : this.zoom(this.top)),
        '/': () => this.field.select(),
        n: () => this.nextMatch(1),
        N: () => this.nextMatch(-1),
        i: () => this.choose('isInverted', !this.isInverted),
      };
      const isTaken = event.target.closest?.(event.key === 'Enter' ? 'input, select, button, a, summary' : 'input, select, details');
      const action = event.target === this.field ? inField[event.key] : !isTaken && elsewhere[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    }
  }

  function replaceStill(svg) {
    const data = JSON.parse(document.getElementById('flame-data').textContent);
    const root = element('div', { class: 'flame' });
    const holder = document.createElementNS(svg.namespaceURI, 'foreignObject');
    holder.append(element('body', { class: 'filled' }, element('main', {}, element('h1', {}, data.title),
      ...data.headers.map((text) => element('p', { class: 'header' }, text)), root)));
    svg.removeAttribute('viewBox');
    for (const part of [svg, holder]) for (const side of ['width', 'height']) part.setAttribute(side, '100%');
    document.getElementById('still').replaceWith(holder);
    return new Flame(root, data, true);
  }

  // A report has many graphs, and each is built when it first comes near the window.
  const nearness = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearness.unobserve(target);
      start(target, false);
    }
  }, { rootMargin: '1500px' });
  const start = (root, ownsPage) => new Flame(root, JSON.parse(root.querySelector('script').textContent), ownsPage);

  if (document.documentElement instanceof SVGElement) replaceStill(document.documentElement);
  else if (document.body.classList.contains('filled')) start(document.querySelector('.flame'), true);
  else document.querySelectorAll('.flame').forEach((root) => nearness.observe(root));
})();
