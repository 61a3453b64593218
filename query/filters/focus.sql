-- --focus: keeps the stacks that hold a match, from their outermost match on. Its caller is not among the
-- rows, so it becomes a root. If :is_stored, the walk takes a row of chain_costs at a step, and not a node.
WITH RECURSIVE
below(id, parent_id, function_id, self, calls) AS (
  SELECT * FROM matched_nodes WHERE NOT :is_stored
  UNION ALL
  SELECT child.id, child.parent_id, child.function_id, child.self, child.calls
  FROM below CROSS JOIN scope_tree child ON child.parent_id = below.id
  WHERE +child.function_id NOT IN matches -- That one has a walk of its own.
  ORDER BY 1),
reached(first, last, self, calls) AS (
  SELECT n.id, last_id, c.self, c.calls
  FROM scope_runs CROSS JOIN matched_nodes n CROSS JOIN chain_costs c USING (run_id, metric_id)
  WHERE :is_stored AND likelihood(last_id >= n.id, 1.0) AND likelihood(last_id <= n.id | 15, 1e-8) AND last_id - above <= n.id
  UNION -- The walk of a match meets those of the matches below it.
  SELECT n.id, last_id, c.self, c.calls
  FROM reached CROSS JOIN nodes n ON likelihood(n.parent_id >= first, 1.0) AND likelihood(n.parent_id <= last, 1e-8) AND +n.id > last
  CROSS JOIN chain_costs c ON (run_id, metric_id) = ((SELECT run_id FROM scope_runs), (SELECT metric_id FROM scope_runs))
  WHERE likelihood(last_id >= n.id, 1.0) AND likelihood(last_id <= n.id | 15, 1e-8) AND last_id - above = n.id)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, self, calls)
FROM (SELECT * FROM below
      UNION ALL
      SELECT id, parent_id, function_id, iif(id = last, self, NULL), calls
      FROM (SELECT min(first) AS first, last, self * (SELECT factor FROM scope_runs) AS self, calls FROM reached GROUP BY last)
      CROSS JOIN nodes ON likelihood(id >= first, 1.0) AND likelihood(id <= last, 1e-8));

DELETE FROM scope_stackless;
