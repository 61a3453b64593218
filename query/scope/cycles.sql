-- The cycles among the scope's functions. A stack enters a cycle once and leaves it once, so the members' self
-- costs and their calls to other functions add up to the cycle's cost, with nothing counted twice.
-- An estimated tree (:is_estimate) has no call that closes a cycle, so there they are the whole profile's cycles.
DROP TABLE IF EXISTS temp.scope_cycles;
CREATE TEMP TABLE scope_cycles (function_id INTEGER PRIMARY KEY, cycle INTEGER, cycle_total, cycle_total_kind);

INSERT INTO scope_cycles (function_id, cycle)
SELECT key, value FROM json_each((
  SELECT graph_cycles(caller_id, callee_id)
  FROM (SELECT * FROM (SELECT caller_id, callee_id FROM scope_edges LIMIT :is_estimate - 1)
        UNION ALL
        SELECT * FROM (SELECT caller_id, callee_id FROM scope_runs CROSS JOIN calls USING (run_id, metric_id) LIMIT -:is_estimate))));

DELETE FROM scope_cycles WHERE :is_estimate AND function_id NOT IN (SELECT function_id FROM scope_sums);

WITH
parts(cycle, size, name, kind, cost) AS (
  SELECT cycle, 1, function, total_kind, self FROM scope_flat CROSS JOIN scope_cycles USING (function_id)
  UNION ALL
  SELECT inside.cycle, 0, NULL, NULL, cost FROM scope_edges CROSS JOIN scope_cycles inside ON function_id = caller_id
  WHERE inside.cycle IS NOT (SELECT cycle FROM scope_cycles WHERE function_id = callee_id)),
cycles AS MATERIALIZED (
  SELECT cycle, row_number() OVER (ORDER BY sum(size) DESC, min(name), cycle) AS number, sum(cost) AS cost,
         CASE WHEN max(kind = 'none') THEN 'none' WHEN max(kind = 'estimate') THEN 'estimate' ELSE 'exact' END AS kind
  FROM parts GROUP BY cycle)
UPDATE scope_cycles SET cycle = number, cycle_total = iif(kind = 'none', NULL, cost), cycle_total_kind = kind
FROM cycles WHERE cycles.cycle = scope_cycles.cycle;
