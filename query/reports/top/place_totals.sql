-- The totals of by_place.sql's groups.
DROP TABLE IF EXISTS temp.regrouped;
CREATE TEMP TABLE regrouped AS
SELECT rebuild_tree(0, id, parent_id, group_id, id, t.self, NULL) AS nodes
FROM scope_tree t CROSS JOIN members USING (function_id);

UPDATE groups SET total = 0;
UPDATE groups SET total = sums.total FROM rebuilt_functions sums WHERE groups.id = sums.function_id;
