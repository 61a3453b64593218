-- Adds the scope's call paths to the comparison. A path's id is a hash of its parent's and of its function's
-- key, so paths match even where the runs' own nodes differ: after a filter, or when a name has drifted.
DROP TABLE IF EXISTS temp.diff_walk;
CREATE TEMP TABLE diff_walk AS
WITH RECURSIVE walk (id, parent, item, function_id, self, total, calls) AS (
  SELECT t.id, NULL, item_id(0, key, iif(:with_files, file_name, NULL)), function_id, self, total, calls
  FROM scope_tree t LEFT JOIN functions f ON f.id = function_id
  WHERE parent_id IS NULL
  UNION ALL
  SELECT t.id, walk.item, item_id(walk.item, key, iif(:with_files, file_name, NULL)), t.function_id,
         t.self, t.total, t.calls
  FROM walk CROSS JOIN scope_tree t ON t.parent_id = walk.id LEFT JOIN functions f ON f.id = t.function_id)
SELECT * FROM walk;

INSERT INTO diff_costs
SELECT :run, :is_new, item, function_id, self * :per_iteration, total * :per_iteration, calls * :per_iteration
FROM diff_walk;

INSERT OR REPLACE INTO diff_paths SELECT item, parent, function_id FROM diff_walk ORDER BY item;
