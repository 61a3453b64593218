// The trees behind a flame graph: reading them, inverting them and laying them out. Nothing here draws.
// A stack can be very deep, so nothing recurses. A tree is an array of frames, each after its parent.
/* exported FlameTree */
'use strict';

const FlameTree = (() => {
  const ALL = { name: 'all', isPlain: true };
  const GONE = { name: 'disappeared', isPlain: true };
  const MERGED = { name: 'narrower frames', isPlain: true, isMerged: true };
  const COSTS = ['self', 'total', 'baseSelf', 'baseTotal'];
  const FEWEST_GONE_HITS = 4.5; // as in flame_svg.c
  const MOST_INVERTING_STEPS = 3e6;

  function addFrame(frames, parent, fn) {
    const frame = { fn, parent, children: [], self: 0, total: 0, baseSelf: 0, baseTotal: 0 };
    frame.depth = parent ? parent.depth + 1 : 0;
    parent?.children.push(frame);
    frames.push(frame);
    return frame;
  }

  // A function is [name, link, file, hue, what is estimated, costs..., least totals...], and counts from 1.
  // A frame is the distance to its parent, its function, and costs.
  function read(data) {
    const names = COSTS.slice(0, data.hasBase ? 4 : 2);
    const fill = (target, numbers, at) => {
      names.forEach((name, i) => (target[name] = numbers[at + i] * data.step));
      return target;
    };
    const functions = data.functions.map((row) => {
      const [name, link, file, hue, estimated] = row;
      const fn = fill({ name, link: link === 1 ? name : link, file: data.files[file], hue, baseSelf: 0, baseTotal: 0,
        hasEstimatedFrames: Boolean(estimated & 1), hasEstimatedTotal: Boolean(estimated & 2) }, row, 5);
      const [least, baseLeast] = row.slice(5 + names.length).map((number) => number * data.step);
      return Object.assign(fn, { least: least ?? fn.total, baseLeast: baseLeast ?? fn.baseTotal });
    });
    const frames = [];
    for (let at = 0; at < data.frames.length; at += 2 + names.length) {
      const parent = frames[frames.length - data.frames[at]];
      fill(addFrame(frames, parent, at ? functions[data.frames[at + 1] - 1] : ALL), data.frames, at + 2);
    }
    return { functions, frames };
  }

  // The roots are exact, since every function's self cost is known. Their callers lack the merged frames' share.
  function invert({ functions, frames }) {
    const inverted = [];
    const root = Object.assign(addFrame(inverted, null, ALL), ...COSTS.map((name) => ({ [name]: frames[0][name] })));
    const roots = new Map();
    for (const fn of functions.filter((each) => each.self || each.baseSelf)) {
      const frame = addFrame(inverted, root, fn);
      roots.set(fn, Object.assign(frame, { total: fn.self, baseTotal: fn.baseSelf, trails: [] }));
    }
    for (const leaf of frames) {
      if (leaf.self || leaf.baseSelf) roots.get(leaf.fn)?.trails.push({ leaf, at: leaf });
    }
    let steps = 0;
    for (let i = 1; i < inverted.length && steps < MOST_INVERTING_STEPS; i++) {
      steps += inverted[i].trails.length;
      addCallers(inverted, inverted[i]);
    }
    markLowerBounds(inverted);
    return inverted;
  }

  function addCallers(inverted, frame) {
    const callers = new Map();
    for (const trail of frame.trails) {
      trail.at = trail.at.parent;
      if (!trail.at.parent) {
        frame.self += trail.leaf.self;
        frame.baseSelf += trail.leaf.baseSelf;
        continue;
      }
      if (!callers.has(trail.at.fn)) {
        callers.set(trail.at.fn, Object.assign(addFrame(inverted, frame, trail.at.fn), { trails: [] }));
      }
      const caller = callers.get(trail.at.fn);
      caller.total += trail.leaf.self;
      caller.baseTotal += trail.leaf.baseSelf;
      caller.trails.push(trail);
    }
    frame.trails = null;
  }

  function markLowerBounds(inverted) {
    for (const frame of inverted) {
      const { parent } = frame;
      frame.hasRest = frame.depth > 0 && Boolean(restOf(frame, 'self', 'total') || restOf(frame, 'baseSelf', 'baseTotal'));
      frame.isLowerBound = Boolean(parent && (parent.hasRest || parent.isLowerBound));
    }
  }

  // The cost of a frame's children that were too narrow to keep.
  function restOf(frame, self, total) {
    const rest = frame.children.reduce((left, child) => left - child[total], frame[total] - frame[self]);
    return Math.abs(rest) > Math.abs(frame[total]) * 1e-6 ? rest : 0;
  }

  // A copy of the frames that have a width, where a frame is at least as wide as its children.
  function sized(frames, ownWidth) {
    const boxes = new Map(frames.map((frame) => [frame, { ...frame, children: [], width: 0 }]));
    for (let i = frames.length - 1; i >= 0; i--) {
      const box = boxes.get(frames[i]);
      box.width = Math.max(box.width, ownWidth(box));
      box.parent = boxes.get(box.parent);
      if (box.parent && box.width > 0) {
        box.parent.width += box.width;
        box.parent.children.push(box);
      }
    }
    return [...boxes.values()].filter((box) => box.width > 0);
  }

  function goneBoxes(frames, scale, hit) {
    for (const frame of frames) {
      const width = frame.total ? 0 : Math.abs(frame.baseTotal) * scale;
      frame.goneWidth = frame.parent?.goneWidth || width >= FEWEST_GONE_HITS * hit ? width : 0;
    }
    return sized(frames, (frame) => frame.goneWidth);
  }

  function addMerged(boxes, byBase) {
    for (const box of boxes.slice()) {
      const rest = byBase ? restOf(box, 'baseSelf', 'baseTotal') : restOf(box, 'self', 'total');
      const width = Math.min(Math.abs(rest), box.children.reduce((left, child) => left - child.width, box.width));
      if (width > 0) Object.assign(addFrame(boxes, box, MERGED), { width, [byBase ? 'baseTotal' : 'total']: rest });
    }
  }

  // Gives rows of boxes from left to right, each with `x` and `width` as costs, under a `top` that is not drawn.
  // What only the base has stands apart, so that every other width is true.
  function layOut(frames, byBase, { scale, hit }) {
    const boxes = sized(frames, (frame) => Math.abs(byBase ? frame.baseTotal : frame.total));
    const gone = byBase ? [] : goneBoxes(frames, scale, hit);
    addMerged(boxes, byBase);
    for (const box of gone) Object.assign(box, { isGone: true, fn: box.parent ? box.fn : GONE });
    const top = { x: 0, width: 0, depth: -1, children: [boxes[0], gone[0]].filter(Boolean) };
    for (const root of top.children) {
      Object.assign(root, { parent: top, x: top.width * 1.008 });
      top.width = root.x + root.width;
    }
    const rows = [];
    for (let row = top.children; row.length; row = row.flatMap(placeChildren)) rows.push(row);
    return { top, rows };
  }

  function placeChildren(box) {
    const isLast = (child) => Number(child.fn === MERGED);
    box.children.sort((a, b) => isLast(a) - isLast(b) || b.width - a.width || (a.fn.name < b.fn.name ? -1 : 1));
    let { x } = box;
    for (const child of box.children) {
      child.x = x;
      x += child.width;
    }
    return box.children;
  }

  // The same rule as sides_heat in query/pictures/sides.c.
  function heat(box, { scale, hit }) {
    const before = box.baseTotal * scale;
    const delta = box.total - before;
    if (!delta) return 0;
    const errors = hit ? Math.abs(delta) / Math.sqrt(hit * (Math.abs(box.total) + Math.abs(before))) : Infinity;
    const trust = Math.min(1, Math.max(0, (errors - 1.5) / 2.5));
    const size = Math.min(1, Math.abs(delta) / Math.max(Math.abs(box.total), Math.abs(before)));
    return Math.sign(delta) * trust * Math.sqrt(size);
  }

  return { read, invert, layOut, heat };
})();
