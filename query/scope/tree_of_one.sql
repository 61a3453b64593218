-- The call tree of one run.
CREATE TEMP VIEW scope_tree AS
SELECT id, parent_id, function_id, level, outer_level, first_edge,
       self * (SELECT factor FROM scope_runs) AS self, total * (SELECT factor FROM scope_runs) AS total, calls
FROM nodes JOIN node_costs
  ON (run_id, metric_id, node_id) = ((SELECT run_id FROM scope_runs), (SELECT metric_id FROM scope_runs), id)
WHERE coalesce(parent_id, 0) < id; -- No walk can then loop, whatever the file holds.
