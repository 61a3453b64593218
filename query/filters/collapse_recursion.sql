-- --collapse-recursion: a function's direct calls to itself become one frame, which is `first`.
WITH RECURSIVE walk(id, parent_id, function_id, first, self, calls) AS (
  SELECT id, NULL, function_id, id, self, calls FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, walk.first, child.function_id, iif(child.function_id = walk.function_id, walk.first, child.id),
         child.self, child.calls
  FROM walk CROSS JOIN scope_tree child ON child.parent_id = walk.id)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, first, self, calls) FROM walk;
