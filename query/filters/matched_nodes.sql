-- The nodes of the matches, from each of which a walk goes down as far as the next. If :is_stored, the scope is one
-- stored run; where its nodes' ids lie close together, reading that stretch of the index on `nodes` is several
-- times as quick as a look-up for each. Near the end of the index, it is quicker still to read on than to test for the last.
DELETE FROM matched_nodes;

WITH stretch AS MATERIALIZED (
  SELECT first, last, :is_stored AND last - first < 200 * (SELECT count(*) FROM scope_sums) AS is_short,
         (SELECT max(id) FROM nodes) - last < (last - first) / 8 AS is_open
  FROM (SELECT (SELECT min(last_id) FROM chain_costs c WHERE (c.run_id, c.metric_id) = (r.run_id, r.metric_id)) & ~15 AS first,
               (SELECT max(last_id) FROM chain_costs c WHERE (c.run_id, c.metric_id) = (r.run_id, r.metric_id)) AS last
        FROM scope_runs r LIMIT 1))
INSERT INTO matched_nodes
SELECT t.id, t.parent_id, t.function_id, self, calls
FROM (SELECT parent_id, function_id FROM nodes
      WHERE parent_id BETWEEN (SELECT first FROM stretch WHERE is_short AND NOT is_open) AND (SELECT last FROM stretch)
        AND +function_id IN matches
      UNION ALL
      SELECT parent_id, function_id FROM nodes
      WHERE parent_id >= (SELECT first FROM stretch WHERE is_short AND is_open) AND +function_id IN matches) n
CROSS JOIN scope_tree t ON (t.parent_id, t.function_id) = (+n.parent_id, +n.function_id)
UNION ALL
SELECT id, parent_id, function_id, self, calls FROM scope_tree WHERE parent_id IS NULL AND +function_id IN matches
UNION ALL
SELECT * FROM (SELECT id, parent_id, function_id, self, calls FROM scope_tree WHERE level > 0 AND +function_id IN matches
               LIMIT (SELECT iif(is_short, 0, -1) FROM stretch));
