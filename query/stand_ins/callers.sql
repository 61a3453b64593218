-- The runs that have calls of a function in `wanted`, with the callers. The edges of stacks are all in the tree that
-- runs share, which is far smaller than their calls. Only a graph and a deep profile have edges of their own.
WITH callers (id) AS MATERIALIZED (
  SELECT caller.function_id FROM main.nodes callee CROSS JOIN main.nodes caller ON caller.id = callee.parent_id
  WHERE +callee.function_id IN wanted
  UNION
  SELECT caller_id FROM main.runs CROSS JOIN main.calls ON run_id = id
  WHERE (shape = 'graph' OR format = 'mercury') AND +callee_id IN wanted)
SELECT DISTINCT r.run_id, caller_id, callee_id
FROM main.run_metrics r CROSS JOIN wanted
CROSS JOIN main.function_costs f ON (f.run_id, f.metric_id, function_id) = (r.run_id, r.metric_id, wanted.id)
CROSS JOIN callers
CROSS JOIN main.calls c ON (c.run_id, c.metric_id, caller_id, callee_id) = (r.run_id, r.metric_id, callers.id, wanted.id)
