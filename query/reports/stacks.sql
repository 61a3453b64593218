-- The :limit heaviest stacks. Each path is found by a walk up from its leaf.
SELECT id, parent_id, level + 1 AS depth, self,
       (WITH RECURSIVE up(parent_id, function_id, level) AS (
          SELECT leaf.parent_id, leaf.function_id, leaf.level
          UNION ALL
          SELECT n.parent_id, n.function_id, n.level FROM up CROSS JOIN scope_tree n ON n.id = up.parent_id
          WHERE n.level < up.level)
        SELECT group_concat(iif(:separator = ';', replace(name, ';', ':'), name), :separator)
        FROM (SELECT coalesce(function, '<Other>') AS name FROM up LEFT JOIN scope_names USING (function_id)
              ORDER BY level)) AS path
FROM scope_tree leaf
WHERE self <> 0 AND self >= (SELECT min(self) FROM (SELECT self FROM scope_tree WHERE self <> 0 ORDER BY self DESC LIMIT :limit))
ORDER BY self DESC, path, id LIMIT :limit;
