-- Lists only the :limit heaviest nodes. The walk always takes the heaviest that it has reached.
INSERT INTO listed_nodes
WITH RECURSIVE walk(id, depth, total) AS (
  SELECT id, 0, total FROM listed_roots CROSS JOIN listed_tree USING (id)
  UNION ALL
  SELECT child.id, depth + 1, child.total FROM walk CROSS JOIN listed_tree child ON child.parent_id = walk.id
  WHERE depth < :max_level
  ORDER BY 3 DESC, 2, 1 LIMIT :limit)
SELECT id FROM walk;
