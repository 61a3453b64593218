-- The call trees of several runs, added up. A path is the same node in every run.
CREATE TEMP TABLE scope_costs (node_id INTEGER PRIMARY KEY, self, total, calls);
INSERT INTO scope_costs
SELECT n.id, iif(n.id = last_id, self, self - self) * factor, c.total * factor, calls * (n.id = last_id)
FROM scope_runs CROSS JOIN chain_costs c USING (run_id, metric_id)
CROSS JOIN nodes n ON n.id BETWEEN last_id - above AND last_id WHERE true
ON CONFLICT DO UPDATE SET self = self + excluded.self, total = total + excluded.total, calls = calls + excluded.calls;

CREATE TEMP VIEW scope_tree AS
SELECT id, parent_id, function_id, level, outer_level, first_edge, self, total, calls
FROM scope_costs JOIN nodes ON node_id = id
WHERE coalesce(parent_id, 0) < id; -- No walk can then loop, whatever the file holds.
