-- The matches that have no ancestor of their own function, from which the walks start. If :is_stored, the scope
-- is one stored run; where its nodes' ids lie close together, reading that stretch of `nodes` is three times
-- as quick as a look-up for each.
DELETE FROM outermost;
WITH stretch AS MATERIALIZED (
  SELECT first, last, :is_stored AND last - first < 200 * (SELECT count(*) FROM scope_sums) AS is_short
  FROM (SELECT (SELECT min(last_id) FROM chain_costs c WHERE (c.run_id, c.metric_id) = (r.run_id, r.metric_id)) & ~15 AS first,
               (SELECT max(last_id) FROM chain_costs c WHERE (c.run_id, c.metric_id) = (r.run_id, r.metric_id)) AS last
        FROM scope_runs r LIMIT 1))
INSERT INTO outermost
SELECT id FROM stretch CROSS JOIN nodes ON id BETWEEN first AND last
WHERE is_short AND function_id BETWEEN (SELECT min(function_id) FROM matches) AND (SELECT max(function_id) FROM matches)
  AND outer_level < 0 AND +function_id IN matches AND EXISTS (SELECT 1 FROM scope_tree t WHERE t.id = nodes.id)
UNION ALL
SELECT * FROM (SELECT id FROM scope_tree WHERE outer_level < 0 AND +function_id IN matches
               LIMIT (SELECT iif(is_short, 0, -1) FROM stretch));
