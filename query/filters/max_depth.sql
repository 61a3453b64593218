-- --max-depth: keeps the :number frames nearest the root. The last of them gets the cost of all below it.
WITH RECURSIVE walk(id, parent_id, function_id, depth, last, self, calls) AS (
  SELECT id, NULL, function_id, 1, id, self, calls FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, walk.id, child.function_id, depth + 1, iif(depth < :number, child.id, last), child.self, child.calls
  FROM walk CROSS JOIN scope_tree child ON child.parent_id = walk.id)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, last, self, calls) FROM walk;
