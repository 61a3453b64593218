-- --merge-pct: a stack with less than :least loses its leaf, deepest first, until it is large or only a root.
-- So a node's cost goes to the nearest large stack at or above it, which is `heir`.
WITH RECURSIVE
heavy(id, parent_id, total) AS (
  SELECT id, parent_id, total FROM scope_tree WHERE parent_id IS NULL AND total >= :least
  UNION ALL
  SELECT child.id, child.parent_id, child.total
  FROM heavy CROSS JOIN scope_tree child ON child.parent_id = heavy.id WHERE child.total >= :least),
large(id) AS MATERIALIZED (SELECT value FROM json_each((SELECT large_stacks(id, parent_id, total, :least) FROM heavy))),
walk(id, parent_id, function_id, heir, self, calls) AS (
  SELECT id, NULL, function_id, id, self, calls FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, walk.id, child.function_id, iif(child.total >= :least AND child.id IN large, child.id, heir),
         child.self, child.calls
  FROM walk CROSS JOIN scope_tree child ON child.parent_id = walk.id)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, heir, self, calls) FROM walk;
