// Paints the rows of a flame graph that are in view, and finds the box under a point.
/* global FlameTree */
/* exported FlameCanvas */
'use strict';

class FlameCanvas {
  static ROW = 20;

  // The light colours are those of cli/pictures/colours.c.
  static THEMES = {
    light: { tone: '66% 79%', plain: [228, 230, 235], grown: [248, 106, 90], shrunk: [88, 162, 245], ink: '#1b1f27',
      faint: '#6a7280', hatch: 'rgba(40, 50, 70, 0.16)', outline: '#1b1f27', match: '#8a1fd1' },
    dark: { tone: '36% 36%', plain: [52, 57, 67], grown: [200, 62, 52], shrunk: [38, 110, 200], ink: '#f1f3f6',
      faint: '#a3abb8', hatch: 'rgba(255, 255, 255, 0.12)', outline: '#ffffff', match: '#ffd54a' },
  };

  constructor(canvas, data) {
    this.canvas = canvas;
    this.context = canvas.getContext('2d');
    this.data = data;
    this.letterWidths = new Map();
  }

  // `view` has the rows, the costs at the `left` and `right` edges, `scrollTop`, `width`, `height`, and what is marked.
  paint(view) {
    const { canvas, context } = this;
    const ratio = window.devicePixelRatio;
    this.theme = FlameCanvas.THEMES[matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'];
    Object.assign(canvas, { width: Math.round(view.width * ratio), height: Math.round(view.height * ratio) });
    Object.assign(canvas.style, { width: `${view.width}px`, height: `${view.height}px` });
    context.scale(ratio, ratio);
    context.font = `11.5px ${getComputedStyle(canvas).fontFamily}`;
    context.textBaseline = 'middle';
    this.hatching = this.makeHatching();
    const first = Math.floor(view.scrollTop / FlameCanvas.ROW);
    const boxes = view.rows.slice(first, first + 2 + view.height / FlameCanvas.ROW).flat();
    for (const box of boxes) this.paintBox(box, view);
    // In a comparison a match may be as grey as the rest.
    for (const box of boxes) if (this.data.hasBase && box.isMatch) this.outline(box, view, 2, this.theme.match);
    this.outline(view.hovered, view, 1);
    this.outline(view.selected, view, 2);
  }

  makeHatching() {
    const tile = Object.assign(this.canvas.cloneNode(), { width: 6, height: 6 });
    const context = tile.getContext('2d');
    context.strokeStyle = this.theme.hatch;
    context.stroke(new Path2D('M-1 7L7-1M-1 1L1-1M5 7L7 5'));
    return this.context.createPattern(tile, 'repeat');
  }

  static place(box, view) {
    const pixels = view.width / (view.right - view.left);
    const x = Math.max(0, (box.x - view.left) * pixels);
    const end = Math.min(view.width, (box.x + box.width - view.left) * pixels);
    return { x, y: box.depth * FlameCanvas.ROW - view.scrollTop, width: end - x };
  }

  static boxAt(x, y, view) {
    const cost = view.left + (x / view.width) * (view.right - view.left);
    const row = view.rows[Math.floor((y + view.scrollTop) / FlameCanvas.ROW)];
    return row?.find((box) => box.x <= cost && cost < box.x + box.width);
  }

  fillOf(box) {
    const { theme, data } = this;
    if (!data.hasBase && !box.fn.isPlain) return `hsl(${box.fn.hue} ${theme.tone})`;
    let heat = data.hasBase && !box.fn.isMerged ? FlameTree.heat(box, data) : 0;
    if (box.isGone) heat = box.total ? -0.15 : -0.6;
    const end = heat > 0 ? theme.grown : theme.shrunk;
    return `rgb(${theme.plain.map((start, i) => Math.round(start + (end[i] - start) * Math.abs(heat)))})`;
  }

  paintBox(box, view) {
    const { x, y, width } = FlameCanvas.place(box, view);
    if (width < 0.25) return;
    const { context } = this;
    const isFaded = view.isSearching ? !box.isMatch : box.depth < view.zoomed.depth;
    context.globalAlpha = isFaded ? 0.45 : box.fn.isMerged ? 0.6 : 1;
    context.fillStyle = isFaded && view.isSearching && !this.data.hasBase ? `rgb(${this.theme.plain})` : this.fillOf(box);
    context.beginPath();
    context.roundRect(x, y, width > 2 ? width - 1 : width * 0.7, FlameCanvas.ROW - 1, width > 6 ? 2 : 0);
    context.fill();
    if (box.fn.isMerged || box.isGone) {
      context.fillStyle = this.hatching;
      context.fill();
    }
    if (width < 26) return;
    context.globalAlpha = isFaded ? 0.7 : 1;
    context.fillStyle = box.fn.isMerged ? this.theme.faint : this.theme.ink;
    context.fillText(this.fit(box.fn, width - 8), x + 4, y + FlameCanvas.ROW / 2);
  }

  outline(box, view, thickness, colour = this.theme.outline) {
    const place = box && FlameCanvas.place(box, view);
    if (!(place?.width > 0)) return;
    Object.assign(this.context, { globalAlpha: 1, strokeStyle: colour, lineWidth: thickness });
    this.context.beginPath();
    this.context.roundRect(place.x + thickness / 2, place.y + thickness / 2, Math.max(1, place.width - 1 - thickness),
      FlameCanvas.ROW - 1 - thickness, 2);
    this.context.stroke();
  }

  widthOf(letter) {
    if (!this.letterWidths.has(letter)) this.letterWidths.set(letter, this.context.measureText(letter).width);
    return this.letterWidths.get(letter);
  }

  measure(text) {
    return [...text].reduce((sum, letter) => sum + this.widthOf(letter), 0);
  }

  // The name, and ever shorter forms of it: without arguments, then without each directory and qualifier in turn.
  formsOf(name) {
    const bare = name.replace(/(?<=[\w>]) ?\([^()]*\)( const)?$/, '').replace(/(?<=\w)<.*>/, '<…>');
    const ends = [...bare.matchAll(/\/|\.|::/g)].map((match) => bare.slice(match.index + match[0].length))
      .filter((end) => !/^(\P{L}*|\d.*|[a-z]*\d[\d.]*|.?.?)$/u.test(end)); // "func2", "py" or an arity alone says nothing.
    return [name, bare, ...ends].map((text) => ({ text, width: this.measure(text) }));
  }

  fit(fn, room) {
    fn.forms ??= this.formsOf(fn.name);
    const form = fn.forms.find(({ width }) => width <= room);
    if (form || fn.isMerged) return form?.text ?? '';
    let left = room - this.widthOf('…');
    const start = [...fn.forms.at(-1).text].filter((letter) => (left -= this.widthOf(letter)) >= 0);
    return start.length > 1 ? `${start.join('')}…` : '';
  }
}
