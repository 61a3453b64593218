-- The call tree of one run. chain_costs comes first so that `x CROSS JOIN scope_tree` never starts by reading it
-- all. Either table can lead to the other: likelihood() tells the planner that the ranges are short.
CREATE TEMP VIEW scope_tree AS
SELECT id, parent_id, function_id, level, outer_level, first_edge,
       iif(id = last_id, self, self - self) * (SELECT factor FROM scope_runs) AS self,
       total * (SELECT factor FROM scope_runs) AS total, calls * (id = last_id) AS calls
FROM chain_costs JOIN nodes
  ON (run_id, metric_id) = ((SELECT run_id FROM scope_runs), (SELECT metric_id FROM scope_runs))
  AND likelihood(id >= last_id - above, 1.0) AND likelihood(id <= last_id, 1e-8) AND last_id <= id | 15
WHERE coalesce(parent_id, 0) < id; -- No walk can then loop, whatever the file holds.
