-- The call tree of one run. node_costs comes first so that `x CROSS JOIN scope_tree` never starts by reading it all.
CREATE TEMP VIEW scope_tree AS
SELECT id, parent_id, function_id, level, outer_level, first_edge,
       self * (SELECT factor FROM scope_runs) AS self, total * (SELECT factor FROM scope_runs) AS total, calls
FROM node_costs JOIN nodes
  ON (run_id, metric_id, node_id) = ((SELECT run_id FROM scope_runs), (SELECT metric_id FROM scope_runs), id)
WHERE coalesce(parent_id, 0) < id; -- No walk can then loop, whatever the file holds.
