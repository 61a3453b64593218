-- --total-pct: cuts each stack to the stretch from its outermost to its innermost large function, one whose
-- total is :least or more. The walk finds the frames outside every large one; a small frame inside hands its
-- cost to its caller.
INSERT INTO matches SELECT function_id FROM scope_sums WHERE total >= :least;

WITH RECURSIVE outside(id) AS (
  SELECT id FROM scope_tree WHERE parent_id IS NULL AND function_id NOT IN matches
  UNION ALL
  SELECT child.id FROM outside CROSS JOIN scope_tree child ON child.parent_id = outside.id
  WHERE child.function_id NOT IN matches)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, iif(function_id IN matches, id, parent_id), self, calls)
FROM scope_tree WHERE +id NOT IN outside;

DELETE FROM scope_stackless;
