-- The cost of the stacks that hold any of :functions. One walk goes down from the roots and stops at them, and the
-- other goes down from them. The one is taken that covers less of the scope's cost, which is :kept. But where they have
-- few nodes, it is quicker to go up from each, and count those that have none of them above.
WITH RECURSIVE
wanted(id) AS MATERIALIZED (SELECT value FROM json_each(:functions)),
outside(id, is_wanted, total) AS (
  SELECT id, function_id IN wanted, total FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, child.function_id IN wanted, child.total
  FROM outside CROSS JOIN scope_tree child ON child.parent_id = outside.id WHERE NOT is_wanted),
seeds AS MATERIALIZED (SELECT id, parent_id, level, self, total FROM scope_tree WHERE outer_level < 0 AND +function_id IN wanted),
above(parent_id, total) AS (
  SELECT parent_id, total FROM seeds
  UNION ALL
  SELECT parent.parent_id, above.total
  FROM above CROSS JOIN scope_tree parent ON parent.id = above.parent_id WHERE +parent.function_id NOT IN wanted),
inside(id, self) AS (
  SELECT id, self FROM seeds
  UNION
  SELECT child.id, child.self FROM inside CROSS JOIN scope_tree child ON child.parent_id = inside.id)
SELECT CASE WHEN (SELECT total(total) FROM scope_sums WHERE function_id IN wanted) > :kept / 2
              THEN (SELECT sum(total) FROM outside WHERE is_wanted)
            WHEN (SELECT total(level) FROM seeds) < 50000 THEN (SELECT sum(total) FROM above WHERE parent_id IS NULL)
            ELSE (SELECT sum(self) FROM inside) END;
