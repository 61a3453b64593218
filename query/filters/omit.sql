-- --omit: drops the stacks that hold a match, which end at or below one.
WITH RECURSIVE dropped(id) AS (
  SELECT id FROM matched_nodes
  UNION ALL
  SELECT child.id FROM dropped CROSS JOIN scope_tree child ON child.parent_id = dropped.id
  WHERE +child.function_id NOT IN matches) -- That one has a walk of its own.
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, self, calls) FROM scope_tree WHERE +id NOT IN dropped;
