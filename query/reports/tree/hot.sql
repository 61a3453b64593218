-- Lists only the hot path, which follows a callee for as long as it has over half of its caller's total, and
-- the :limit heaviest callees of the node where it ends.
INSERT INTO listed_nodes
WITH RECURSIVE
roots AS MATERIALIZED (SELECT id, total FROM listed_roots CROSS JOIN listed_tree USING (id)),
hot(id, depth, total) AS (
  SELECT * FROM (SELECT id, 0, total FROM roots ORDER BY total DESC LIMIT 1)
  UNION ALL
  SELECT child.id, depth + 1, child.total FROM hot CROSS JOIN listed_tree child ON child.parent_id = hot.id
  WHERE child.total > hot.total - child.total)
SELECT id FROM hot
UNION
SELECT * FROM (SELECT id FROM listed_tree WHERE parent_id = (SELECT id FROM hot ORDER BY depth DESC LIMIT 1)
               ORDER BY total DESC LIMIT :limit);
