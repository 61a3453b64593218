-- --collapse-recursion: removes the frames that a function calls directly from itself. The walk follows each run
-- of them down from `shown`, the first call, which gets their costs and their callees.
DELETE FROM removed;
WITH RECURSIVE repeated(id, function_id, shown) AS (
  SELECT id, function_id, parent_id FROM scope_tree node
  WHERE outer_level = level - 1
    AND EXISTS (SELECT 1 FROM scope_tree WHERE id = node.parent_id AND (level = 0 OR outer_level < level - 1))
  UNION ALL
  SELECT child.id, child.function_id, shown
  FROM repeated CROSS JOIN scope_tree child ON (child.parent_id, child.function_id) = (repeated.id, repeated.function_id))
INSERT INTO removed SELECT id, shown FROM repeated;
