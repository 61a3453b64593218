-- --omit: drops the stacks that hold a match. The walk down does not enter one.
WITH RECURSIVE walk(id, parent_id, function_id, self, calls) AS (
  SELECT id, parent_id, function_id, self, calls FROM scope_tree
  WHERE parent_id IS NULL AND function_id NOT IN matches
  UNION ALL
  SELECT child.id, child.parent_id, child.function_id, child.self, child.calls
  FROM walk CROSS JOIN scope_tree child ON child.parent_id = walk.id
  WHERE child.function_id NOT IN matches)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, self, calls) FROM walk;
