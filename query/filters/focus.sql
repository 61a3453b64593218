-- --focus: keeps the stacks that hold a match, from their outermost match on. Its caller is not among the
-- rows, so it becomes a root.
WITH RECURSIVE below(id, parent_id, function_id, self, calls) AS (
  SELECT * FROM matched_nodes
  UNION ALL
  SELECT child.id, child.parent_id, child.function_id, child.self, child.calls
  FROM below CROSS JOIN scope_tree child ON child.parent_id = below.id
  WHERE +child.function_id NOT IN matches -- That one has a walk of its own.
  ORDER BY 1)                             -- Nodes with near ids are stored together.
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, self, calls) FROM below;

DELETE FROM scope_stackless;
