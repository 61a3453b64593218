-- --total-pct: cuts each stack to the stretch from its outermost to its innermost large function, one whose
-- total is :least or more. `innermost` is the last large frame on the way down.
INSERT INTO matches SELECT function_id FROM scope_sums WHERE total >= :least;

WITH RECURSIVE walk(id, parent_id, function_id, innermost, self, calls) AS (
  SELECT id, NULL, function_id, iif(function_id IN matches, id, NULL), self, calls
  FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, walk.id, child.function_id, iif(child.function_id IN matches, child.id, innermost),
         child.self, child.calls
  FROM walk CROSS JOIN scope_tree child ON child.parent_id = walk.id)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, innermost, self, calls) FROM walk
WHERE innermost IS NOT NULL;

DELETE FROM scope_stackless;
