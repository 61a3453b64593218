-- --hide: removes the frames that match. `shown` is the nearest frame at or above a node that stays: it gets
-- the node's cost, and calls the node's callees.
WITH RECURSIVE walk(id, parent_id, function_id, shown, self, calls) AS (
  SELECT id, NULL, function_id, iif(function_id IN matches, NULL, id), self, calls
  FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, walk.shown, child.function_id, iif(child.function_id IN matches, walk.shown, child.id),
         child.self, child.calls
  FROM walk CROSS JOIN scope_tree child ON child.parent_id = walk.id)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, shown, self, calls) FROM walk;
