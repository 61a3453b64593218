-- --select: keeps the stacks that hold a match, whole.
WITH RECURSIVE
below(id, parent_id, function_id, self, calls) AS (
  SELECT * FROM matched_nodes
  UNION ALL
  SELECT child.id, child.parent_id, child.function_id, child.self, child.calls
  FROM below CROSS JOIN scope_tree child ON child.parent_id = below.id
  WHERE +child.function_id NOT IN matches), -- That one has a walk of its own.
above(id) AS (
  SELECT parent_id FROM matched_nodes
  UNION
  SELECT parent_id FROM above CROSS JOIN scope_tree USING (id))
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, self, calls)
FROM (SELECT * FROM below
      UNION ALL
      SELECT id, parent_id, function_id, NULL, NULL FROM above CROSS JOIN scope_tree USING (id));

DELETE FROM scope_stackless;
