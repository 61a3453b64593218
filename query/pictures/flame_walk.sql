-- The nodes whose cost is at least :least, but no more than the :most widest. A parent comes before its children.
DELETE FROM flame_nodes;

WITH RECURSIVE wide(id, parent_id, function_id, self, total, width) AS (
  SELECT id, parent_id, function_id, self, total, abs(total * 1.0) AS width
  FROM scope_tree WHERE parent_id IS NULL AND width >= :least AND width > 0
  UNION ALL
  SELECT child.id, child.parent_id, child.function_id, child.self, child.total, abs(child.total * 1.0)
  FROM wide CROSS JOIN scope_tree child ON child.parent_id = wide.id
  WHERE abs(child.total * 1.0) >= :least AND child.total <> 0
  ORDER BY 6 DESC LIMIT :most)
INSERT INTO flame_nodes SELECT id, parent_id, function_id, self, total FROM wide;
