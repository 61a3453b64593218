-- The tree of the samples that are left: their nodes, and the way up from each. With many of them, it is quicker
-- to offer every node than to walk.
UPDATE scope_stackless SET value = (SELECT coalesce(sum(value), 0) FROM kept_samples WHERE stack_id = 0);

WITH RECURSIVE
leaves(id, self) AS MATERIALIZED (
  SELECT node_id, sum(value) FROM scope_samples WHERE node_id IS NOT NULL GROUP BY node_id),
choice(walks) AS MATERIALIZED (SELECT count(*) < 5000 FROM leaves),
above(id) AS (
  SELECT id FROM choice CROSS JOIN leaves WHERE walks
  UNION
  SELECT parent_id FROM above CROSS JOIN scope_tree USING (id))
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, self, NULL)
FROM (SELECT id, parent_id, function_id, NULL AS self FROM above CROSS JOIN scope_tree USING (id)
      UNION ALL
      SELECT * FROM (SELECT id, parent_id, function_id, NULL FROM scope_tree LIMIT (SELECT iif(walks, 0, -1) FROM choice))
      UNION ALL
      SELECT id, parent_id, function_id, leaves.self FROM leaves CROSS JOIN scope_tree USING (id));
