-- The cost of the stacks that hold any of :functions. The walk down stops at the first that it meets.
WITH RECURSIVE
wanted(id) AS MATERIALIZED (SELECT value FROM json_each(:functions)),
walk(id, is_wanted, total) AS (
  SELECT id, function_id IN wanted, total FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, child.function_id IN wanted, child.total
  FROM walk CROSS JOIN scope_tree child ON child.parent_id = walk.id WHERE NOT is_wanted)
SELECT sum(total) FROM walk WHERE is_wanted;
