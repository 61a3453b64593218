-- The cost of the stacks that hold any of :functions. One walk goes down from the roots and stops at them, and the
-- other goes down from them. The one is taken that covers less of the scope's cost, which is :kept.
WITH RECURSIVE
wanted(id) AS MATERIALIZED (SELECT value FROM json_each(:functions)),
outside(id, is_wanted, total) AS (
  SELECT id, function_id IN wanted, total FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, child.function_id IN wanted, child.total
  FROM outside CROSS JOIN scope_tree child ON child.parent_id = outside.id WHERE NOT is_wanted),
inside(id, self) AS (
  SELECT id, self FROM scope_tree WHERE outer_level < 0 AND +function_id IN wanted
  UNION
  SELECT child.id, child.self FROM inside CROSS JOIN scope_tree child ON child.parent_id = inside.id)
SELECT iif((SELECT total(total) FROM scope_sums WHERE function_id IN wanted) > :kept / 2,
           (SELECT sum(total) FROM outside WHERE is_wanted), (SELECT sum(self) FROM inside));
