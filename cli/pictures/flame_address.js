// A flame graph's view, as the part of the URL after #. It names what is zoomed to, so it holds for another run too.
/* global FlameSearch */
/* exported FlameAddress */
'use strict';

const FlameAddress = (() => {
  const hashOf = (text, start) => [...text].reduce((hash, letter) => Math.imul(hash ^ letter.codePointAt(0), 16777619) >>> 0, start);

  // Each box gets a hash of the names on its path, which may be too long to write out.
  function hashPaths(top) {
    for (const boxes = top.path ? [] : [Object.assign(top, { path: 1 })]; boxes.length;) {
      const box = boxes.pop();
      for (const child of box.children) {
        child.fn.hash ??= hashOf(child.fn.name, 2166136261);
        child.path = hashOf(String(child.fn.hash), box.path);
        boxes.push(child);
      }
    }
  }

  function read() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }

  // Where the path is missing, it is the function's widest frame. A zoom may also be each box's place among its siblings.
  function boxOf({ zoom, path }, top, rows) {
    if (!zoom) return top;
    if (!path && /^\d+(\.\d+)*$/.test(zoom)) return zoom.split('.').reduce((box, place) => box.children[place] ?? box, top);
    hashPaths(top);
    const wanted = parseInt(path, 36);
    return FlameSearch.widest(rows, (box) => box.path === wanted && box.fn.name === zoom)
      ?? FlameSearch.widest(rows, (box) => box.fn.name === zoom) ?? top;
  }

  // The left edge and the width of the view. The address has them as fractions of the box that is zoomed to.
  function spanOf({ span }, box) {
    const [left, width] = (span ?? '').split('_').map(Number);
    return Number.isFinite(left) && width > 0 ? [box.x + left * box.width, width * box.width] : null;
  }

  // `edges` has `left` and `right`, if they are not the box's own.
  function write(choices, box, edges) {
    let top = box;
    while (top.parent) top = top.parent;
    if (box !== top) hashPaths(top);
    const state = { ...choices, zoom: box !== top && box.fn.name, path: box !== top && box.path.toString(36),
      span: edges && [edges.left - box.x, edges.right - edges.left].map((cost) => Number((cost / box.width).toPrecision(9))).join('_') };
    const hash = new URLSearchParams(Object.entries(state).filter(([, value]) => value)
      .map(([name, value]) => [name, value === true ? 1 : value])).toString();
    history.replaceState(null, '', location.href.split('#')[0] + (hash && `#${hash}`));
  }

  return { read, boxOf, spanOf, write };
})();
