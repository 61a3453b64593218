-- The tree of the samples that are left: their nodes, and the way up from each.
UPDATE scope_stackless SET value = (SELECT coalesce(sum(value), 0) FROM kept_samples WHERE stack_id = 0);

WITH RECURSIVE
leaves(id, self) AS MATERIALIZED (
  SELECT node_id, sum(value) FROM scope_samples WHERE node_id IS NOT NULL GROUP BY node_id),
above(id) AS (
  SELECT id FROM leaves
  UNION
  SELECT parent_id FROM above CROSS JOIN scope_tree USING (id))
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, kept.self, NULL)
FROM (SELECT id, self FROM leaves UNION ALL SELECT id, NULL FROM above) kept CROSS JOIN scope_tree USING (id);
