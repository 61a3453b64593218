-- --merge-pct: a stack with less than :least loses its leaf, deepest first, until it is large or only a root.
-- Only a node with that much in all can end up large, so the walk visits no other.
WITH RECURSIVE
heavy(id, parent_id, total) AS (
  SELECT id, parent_id, total FROM scope_tree WHERE parent_id IS NULL AND total >= :least
  UNION ALL
  SELECT child.id, child.parent_id, child.total
  FROM heavy CROSS JOIN scope_tree child ON child.parent_id = heavy.id WHERE child.total >= :least),
large(id) AS MATERIALIZED (SELECT value FROM json_each((SELECT large_stacks(id, parent_id, total, :least) FROM heavy)))
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id,
                    iif(parent_id IS NULL OR (total >= :least AND id IN large), id, parent_id), self, calls)
FROM scope_tree;
