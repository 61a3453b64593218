-- --hide: removes the frames that match. The walk follows each run of them down from `shown`, the frame above
-- the run, which gets their costs and their callees.
DELETE FROM removed;
WITH RECURSIVE hidden(id, shown) AS (
  SELECT id, parent_id FROM scope_tree node
  WHERE +function_id IN matches
    AND NOT EXISTS (SELECT 1 FROM scope_tree WHERE id = node.parent_id AND +function_id IN matches)
  UNION ALL
  SELECT child.id, shown FROM hidden CROSS JOIN scope_tree child ON child.parent_id = hidden.id
  WHERE +child.function_id IN matches)
INSERT INTO removed SELECT * FROM hidden;
