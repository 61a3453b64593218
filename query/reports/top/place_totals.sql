-- The totals of by_place.sql's groups.
DROP TABLE IF EXISTS temp.regrouped;
CREATE TEMP TABLE regrouped AS
SELECT rebuild_tree(0, id, parent_id, group_id, id, t.self, NULL) AS nodes
FROM scope_tree t CROSS JOIN members USING (function_id);

UPDATE groups SET total = 0;
UPDATE groups SET total = sums.total
FROM (SELECT function_id, sum(total) FILTER (WHERE outer_level < 0) AS total FROM rebuilt_tree GROUP BY function_id) sums
WHERE groups.id = sums.function_id;
