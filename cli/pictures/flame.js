// The controls of a flame graph: zoom, search, tooltips and keys. It runs in HTML and in SVG documents.
/* global FlameCanvas, FlameTree */
'use strict';

(() => {
  const { ROW } = FlameCanvas;
  const ZOOM_MS = 180;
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

  // A regular expression if it is one, and also the text itself, since names are full of brackets and stars.
  function matcher(text) {
    const plain = text.toLowerCase();
    let pattern = null;
    try {
      pattern = new RegExp(text, 'i');
    } catch {
      // It is matched as text alone.
    }
    return (name) => name.toLowerCase().includes(plain) || Boolean(pattern?.test(name));
  }

  class Flame {
    // With `ownsPage`, keys work wherever the focus is, and the view is kept in the URL.
    constructor(root, data, ownsPage) {
      Object.assign(this, { root, data, ownsPage, tree: FlameTree.read(data), view: {} });
      const saved = new URLSearchParams(ownsPage ? location.hash.slice(1) : '');
      this.isInverted = !data.isInverted && saved.has('inverted');
      this.byBase = Boolean(data.hasBase) && saved.has('base');
      this.build();
      this.field.value = saved.get('search') ?? '';
      this.layOut((saved.get('zoom') ?? '').split('.').filter(Boolean));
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
        element('span', { class: 'flame-search' }, this.matchText, this.field));
      this.root.replaceChildren(bar, this.scroller, this.status, this.tip);
      this.reset.addEventListener('click', () => this.zoom(this.top));
      this.field.addEventListener('input', () => this.search());
      this.scroller.addEventListener('scroll', () => this.paint());
    }

    choose(property, value) {
      if (!this.choices.has(property)) return;
      this[property] = value;
      this.layOut([]);
    }

    // `path` leads to the box to zoom to, by each box's place among its siblings.
    layOut(path) {
      const frames = this.isInverted ? (this.invertedFrames ??= FlameTree.invert(this.tree)) : this.tree.frames;
      const { top, rows, hasMerged } = FlameTree.layOut(frames, this.byBase, this.data);
      Object.assign(this, { top, hasMerged });
      Object.assign(this.view, { rows, hovered: null });
      this.spacer.style.height = `${rows.length * ROW}px`;
      for (const [property, buttons] of this.choices) {
        buttons.forEach((button, i) => button.setAttribute('aria-pressed', this[property] === (i === 1)));
      }
      this.zoom(path.reduce((box, place) => box.children[Number(place)] ?? box, top), 0);
      this.search();
    }

    remember() {
      if (!this.ownsPage) return;
      const path = [];
      for (let box = this.view.zoomed; box.parent; box = box.parent) path.push(box.parent.children.indexOf(box));
      const state = { inverted: this.isInverted && 1, base: this.byBase && 1, search: this.field.value,
        zoom: path.reverse().join('.') };
      const hash = new URLSearchParams(Object.entries(state).filter(([, value]) => value)).toString();
      history.replaceState(null, '', location.href.split('#')[0] + (hash && `#${hash}`));
    }

    paint() {
      const { scroller, view } = this;
      const height = Math.min(scroller.clientHeight, view.rows.length * ROW);
      Object.assign(view, { width: scroller.clientWidth, height, scrollTop: scroller.scrollTop });
      this.reset.disabled = view.left <= 0 && view.right >= this.top.width;
      this.painter.paint(view);
    }

    zoom(box, duration = matchMedia('(prefers-reduced-motion)').matches ? 0 : ZOOM_MS) {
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
      this.select(box === this.top ? null : box);
      step();
      this.remember();
    }

    pan(left, span) {
      const width = Math.min(this.top.width, Math.max(span, this.top.width * 1e-7));
      this.view.left = Math.max(0, Math.min(left, this.top.width - width));
      this.view.right = this.view.left + width;
      this.paint();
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
      const link = (url, label) => url && box.fn.key && element('a', { href: url + encodeURIComponent(box.fn.key) }, label);
      const [cost, whole] = box.isGone ? [box.width / data.scale, data.baseWhole]
        : this.byBase ? [box.baseTotal, data.baseWhole] : [box.total, data.whole];
      const figures = `${box.isLowerBound ? 'at least ' : ''}${costText(cost, data)} (${shareText(cost, whole)})`;
      const change = box.isGone ? ' gone' : data.hasBase && !box.fn.isMerged ? `, ${changeText(box.total, box.baseTotal)}` : '';
      this.status.replaceChildren(...[element('b', {}, box.fn.name), element('span', {}, figures + change),
        box.total && link(data.functionLink, 'Open function'), box.total && link(data.focusLink, 'Focus')].filter(Boolean));
    }

    search() {
      const text = this.field.value;
      this.matches = FlameTree.search(this.view.rows, text ? matcher(text) : () => false);
      this.view.isSearching = Boolean(text);
      const cost = this.matches.reduce((sum, box) => sum + (box.isGone ? 0 : box.width), 0);
      const share = shareText(cost, this.byBase ? this.data.baseWhole : this.data.whole);
      const count = `${this.matches.length} ${this.matches.length === 1 ? 'match' : 'matches'}`;
      this.matchText.textContent = !text ? '' : this.matches.length ? `${count}, ${this.hasMerged ? 'at least ' : ''}${share}` : 'No match';
      this.paint();
      this.remember();
    }

    nextMatch(step) {
      const { matches } = this;
      const at = matches.indexOf(this.view.selected);
      if (matches.length) this.zoom(matches.at(at < 0 ? 0 : (at + step) % matches.length));
    }

    costTable(box) {
      const { data } = this;
      const line = (label, now, before) => element('tr', {}, element('th', {}, label),
        ...(data.hasBase ? [costText(before, data), costText(now, data), changeText(now, before)]
          : [costText(now, data), shareText(now, data.whole)]).map((text) => element('td', {}, text)));
      const isUpright = !this.isInverted && !data.isInverted;
      return element('table', {},
        data.hasBase && element('tr', {}, ...['', 'Base', 'New', 'Change'].map((text) => element('th', {}, text))),
        line(box.isLowerBound ? 'At least' : 'Total', box.total, box.baseTotal),
        isUpright && line(box.depth ? 'Self' : 'No stack', box.self, box.baseSelf),
        !box.fn.isPlain && line('Total, all calls', box.fn.total, box.fn.baseTotal),
        !box.fn.isPlain && line('Self, all calls', box.fn.self, box.fn.baseSelf));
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
        if (isDragging) this.pan(drag.left - ((event.clientX - drag.x) * span) / view.width, span);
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
        if (event.ctrlKey || event.metaKey) this.pan(view.left + ((span - scaled) * event.offsetX) / view.width, scaled);
        else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(view.left + (event.deltaX * span) / view.width, span);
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
      const isTaken = event.target.closest?.(event.key === 'Enter' ? 'input, select, button, a, summary' : 'input, select');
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
