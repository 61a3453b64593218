-- Adds the scope's call paths to the comparison. A path's id is a hash of its parent's and of its function's
-- leader, so paths match even where the runs' own nodes differ: after a filter, or when a name has drifted.
DROP TABLE IF EXISTS temp.diff_keys;
CREATE TEMP TABLE diff_keys (function_id INTEGER PRIMARY KEY, hash);
INSERT INTO diff_keys
SELECT f.function_id, item_id(coalesce(leader_id, f.function_id), 1)
FROM rebuilt_functions f LEFT JOIN series_aliases a ON (a.series, a.function_id) = (1, +f.function_id);

WITH RECURSIVE walk (id, parent_item, item) AS (
  SELECT id, NULL, item_id(0, hash) FROM rebuilt_tree CROSS JOIN diff_keys USING (function_id) WHERE parent_id IS NULL
  UNION ALL
  SELECT t.id, item, item_id(item, hash)
  FROM walk CROSS JOIN rebuilt_tree t ON t.parent_id = walk.id CROSS JOIN diff_keys USING (function_id)
  ORDER BY 1) -- So each row is added at the table's end.
INSERT INTO diff_costs (id, parent_id, parent_item, run, is_new, item, function_id, self, total, calls)
SELECT :run << 32 | id, :run << 32 | parent_id, parent_item, :run, :is_new, item, function_id,
       self * :per_work, total * :per_work, calls * :per_work
FROM walk CROSS JOIN rebuilt_tree USING (id);
