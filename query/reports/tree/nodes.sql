-- The tree, depth first, with each node's level and full path. The walk always takes the deepest node that it
-- has reached. It goes :max_level levels down, and leaves out nodes with a total below :least. `children` is how
-- many a node has, where a drawing may lack some. Where recursion :is_folded, the totals of a cycle's members are the walk's.
WITH RECURSIVE walk(level, place, function, id, parent_id, function_id, depth, path, self, total, calls) AS (
  SELECT root.level, place, coalesce(function, '<Other>'), id, parent_id, function_id, 0, path, self, total, calls
  FROM listed_roots root CROSS JOIN listed_tree USING (id) LEFT JOIN scope_names USING (function_id)
  WHERE (:least IS NULL OR total >= :least) AND (:lists_all OR id IN listed_nodes)
  UNION ALL
  SELECT walk.level + 1, child.place, coalesce(f.function, '<Other>'), child.id, child.parent_id, child.function_id,
         depth + 1,
         iif(:has_paths, path || :separator ||
             coalesce(iif(:separator = ';', replace(f.function, ';', ':'), f.function), '<Other>'), NULL),
         child.self, child.total, child.calls
  FROM walk CROSS JOIN listed_tree child ON child.parent_id = walk.id
  LEFT JOIN scope_names f ON f.function_id = child.function_id
  WHERE depth < :max_level AND (:least IS NULL OR child.total >= :least) AND (:lists_all OR child.id IN listed_nodes)
  ORDER BY 1 DESC, 2, 3, 4 LIMIT :rows)
SELECT id, parent_id, level, walk.function, path, self, iif(:has_totals, total, NULL) AS total, calls, file,
       id AS cnode_id, parent_id AS parent_cnode_id, function_id,
       CASE WHEN NOT :is_folded THEN NULL WHEN NOT :has_totals THEN 'none'
            WHEN :is_rebuilt OR function_id IN (SELECT function_id FROM scope_sums WHERE kind <> 0) THEN 'estimate'
            ELSE 'exact' END AS total_kind,
       iif(:has_paths OR (:lists_all AND NOT :is_part), NULL,
           (SELECT count(*) FROM listed_tree WHERE parent_id = walk.id)) AS children
FROM walk LEFT JOIN scope_names USING (function_id);
