-- The matches that have no ancestor of their own function, from which the walks start. If :is_stored, the scope
-- is one stored run; where its nodes' ids lie close together, reading that stretch of the index on `nodes` is several
-- times as quick as a look-up for each. It also finds nodes of other runs, from which no walk gets anywhere.
DELETE FROM outermost;

WITH stretch AS MATERIALIZED (
  SELECT first, last, :is_stored AND last - first < 200 * (SELECT count(*) FROM scope_sums) AS is_short
  FROM (SELECT (SELECT min(last_id) FROM chain_costs c WHERE (c.run_id, c.metric_id) = (r.run_id, r.metric_id)) & ~15 AS first,
               (SELECT max(last_id) FROM chain_costs c WHERE (c.run_id, c.metric_id) = (r.run_id, r.metric_id)) AS last
        FROM scope_runs r LIMIT 1))
INSERT INTO outermost
SELECT id FROM nodes
WHERE parent_id BETWEEN (SELECT first FROM stretch WHERE is_short) AND (SELECT last FROM stretch)
  AND +function_id IN matches AND outer_level < 0
UNION ALL
SELECT id FROM scope_tree WHERE parent_id IS NULL AND +function_id IN matches
UNION ALL
SELECT * FROM (SELECT id FROM scope_tree WHERE level > 0 AND outer_level < 0 AND +function_id IN matches
               LIMIT (SELECT iif(is_short, 0, -1) FROM stretch));
