-- --select: keeps the stacks that hold a match, whole.
WITH RECURSIVE
outermost AS MATERIALIZED (SELECT * FROM scope_tree WHERE outer_level < 0 AND +function_id IN matches),
below(id, parent_id, function_id, self, calls) AS (
  SELECT id, parent_id, function_id, self, calls FROM outermost
  UNION ALL
  SELECT child.id, child.parent_id, child.function_id, child.self, child.calls
  FROM below CROSS JOIN scope_tree child ON child.parent_id = below.id
  WHERE NOT (child.outer_level < 0 AND +child.function_id IN matches)), -- That one has a walk of its own.
above(id) AS (
  SELECT parent_id FROM outermost
  UNION
  SELECT parent_id FROM above CROSS JOIN scope_tree USING (id))
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, id, self, calls)
FROM (SELECT * FROM below
      UNION ALL
      SELECT id, parent_id, function_id, NULL, NULL FROM above CROSS JOIN scope_tree USING (id));

DELETE FROM scope_stackless;
