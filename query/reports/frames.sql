-- The frames of the scope's stacks, with their lines. Lines are in the stored stacks, so the walk goes up those
-- and passes over the frames that filters removed. `callee_id` is NULL for a leaf. A frame that recurs in a
-- stack is there once. :functions, unless it is NULL, keeps only their frames and those that call them.
DROP TABLE IF EXISTS temp.scope_frames;
CREATE TEMP TABLE scope_frames AS
WITH RECURSIVE
wanted(id) AS MATERIALIZED (SELECT value FROM json_each(:functions)),
below(id) AS (
  SELECT id FROM scope_tree WHERE NOT :is_graph AND outer_level < 0 AND +function_id IN wanted
  UNION
  SELECT child.id FROM below CROSS JOIN scope_tree child ON child.parent_id = below.id),
sampled AS (
  SELECT run_id, stack_id, sum(value) AS value,
         iif(:is_graph, 0, (SELECT level FROM scope_tree WHERE id = node_id)) AS leaf_level
  FROM scope_samples WHERE stack_id <> 0 AND (:functions IS NULL OR :is_graph OR node_id IN below)
  GROUP BY run_id, stack_id),
up(run_id, stack_id, value, leaf_level, above, parent_id, function_id, is_shown, callee_id, call_line, usual) AS (
  SELECT run_id, stack_id, value, leaf_level, 0, n.parent_id, n.function_id,
         NOT :is_rebuilt OR rebuilt_level(n.id) <= leaf_level, NULL, n.call_line, NULL
  FROM sampled CROSS JOIN stacks k ON k.id = stack_id CROSS JOIN nodes n ON n.id = k.node_id
  WHERE k.lines IS NOT NULL OR :functions IS NULL
  UNION ALL
  SELECT run_id, stack_id, value, leaf_level, above + 1, n.parent_id, n.function_id,
         NOT :is_rebuilt OR rebuilt_level(n.id) <= leaf_level, iif(is_shown, up.function_id, callee_id),
         n.call_line, up.call_line
  FROM up CROSS JOIN nodes n ON n.id = up.parent_id
  WHERE NOT (:only_leaves AND is_shown IS TRUE) AND coalesce(n.parent_id, 0) < n.id)
SELECT DISTINCT run_id, stack_id, value, function_id, callee_id,
       coalesce((SELECT path FROM paths WHERE id = stack_path(k.lines, above)), p.file) AS file,
       stack_line(k.lines, above, usual, p.line) AS line
FROM up CROSS JOIN stacks k ON k.id = stack_id CROSS JOIN scope_places p USING (run_id, function_id)
WHERE is_shown AND (:functions IS NULL OR up.function_id IN wanted OR callee_id IN wanted);

DROP VIEW IF EXISTS temp.scope_lines;
CREATE TEMP VIEW scope_lines AS -- A line's total counts a stack once.
SELECT function_id, file, line, sum(iif(is_leaf, value, 0)) AS self, sum(value) AS total
FROM (SELECT function_id, file, line, value, max(callee_id IS NULL) AS is_leaf FROM scope_frames
      GROUP BY function_id, file, line, run_id, stack_id)
GROUP BY function_id, file, line;
