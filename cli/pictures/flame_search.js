// Searching a flame graph. It knows every function's costs, also where the frames were too narrow to keep.
/* exported FlameSearch */
'use strict';

const FlameSearch = (() => {
  // By a regular expression if the text is one, and also by the text itself, since names are full of brackets and
  // stars. With `isWhole` it is a whole name. The dearest come first, after one with that very name.
  function functionsOf(text, isWhole, functions) {
    const plain = text.toLowerCase();
    let pattern = null;
    try {
      pattern = new RegExp(text, 'i');
    } catch {
      // It is matched as text alone.
    }
    const fits = (fn) => (isWhole ? fn.name === text : fn.name.toLowerCase().includes(plain) || pattern?.test(fn.name));
    const size = (fn) => Math.max(Math.abs(fn.total), Math.abs(fn.baseTotal));
    return functions.filter(fits).sort((a, b) => (b.name === text) - (a.name === text) || size(b) - size(a));
  }

  // Marks the boxes of those functions. Gives the outermost ones, widest first.
  function mark(rows, functions) {
    const outermost = [];
    for (const box of rows.flat()) {
      box.isMatch = functions.has(box.fn);
      box.isUnderMatch = box.parent.isMatch || box.parent.isUnderMatch;
      if (box.isMatch && !box.isUnderMatch) outermost.push(box);
    }
    return outermost.sort((a, b) => b.width - a.width);
  }

  function widest(rows, test) {
    return rows.flat().reduce((best, box) => (test(box) && !(best?.width >= box.width) ? box : best), undefined);
  }

  // What the frames show of the functions: the cost of the stacks that hold any, and the sum of each one's own total.
  function drawnCosts(functions, root, total) {
    const open = new Map(functions.map((fn) => [fn, 0]));
    const drawn = { any: 0, each: 0 };
    let depth = 0;
    for (const steps = [[root, 1]]; steps.length;) {
      const [frame, step] = steps.pop();
      if (open.has(frame.fn)) {
        if (step > 0 && !depth) drawn.any += frame[total];
        if (step > 0 && !open.get(frame.fn)) drawn.each += frame[total];
        if (step > 0) steps.push([frame, -1]);
        open.set(frame.fn, open.get(frame.fn) + step);
        depth += step;
      }
      if (step > 0) for (const child of frame.children) steps.push([child, 1]);
    }
    return drawn;
  }

  // The least and the most that the stacks with any of the functions can cost. What the frames do not show of one may
  // lie in a stack that is counted already, or in none.
  function costOf(functions, frames, isBase) {
    const [self, total, least] = isBase ? ['baseSelf', 'baseTotal', 'baseLeast'] : ['self', 'total', 'least'];
    if (functions.length === 1) return [functions[0][least], functions[0][total]];
    const sum = (name) => functions.reduce((cost, fn) => cost + fn[name], 0);
    const drawn = functions.some((fn) => fn.hasEstimatedFrames) ? { any: 0, each: 0 } : drawnCosts(functions, frames[0], total);
    const most = Math.min(frames[0][total], drawn.any + sum(total) - drawn.each);
    return [Math.min(most, functions.reduce((cost, fn) => Math.max(cost, fn[least]), Math.max(drawn.any, sum(self)))), most];
  }

  return { functionsOf, mark, widest, costOf };
})();
