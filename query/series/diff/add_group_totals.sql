-- The totals of add_groups.sql's groups. Each frame stands for its group, so that a stack counts once however
-- many of the group's functions it holds.
DROP TABLE IF EXISTS temp.diff_regrouped;
CREATE TEMP TABLE diff_regrouped AS
SELECT rebuild_tree(0, id, parent_id, leader_id, id, t.self, NULL) AS nodes
FROM scope_tree t CROSS JOIN diff_members USING (function_id);

UPDATE diff_costs SET total = sums.total * :per_work
FROM (SELECT function_id, sum(total) FILTER (WHERE outer_level < 0) AS total FROM rebuilt_tree GROUP BY function_id) sums
WHERE run = :run AND diff_costs.function_id = sums.function_id;
