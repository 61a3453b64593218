-- The groups in the order of :sort, from the one after :skip on. A threshold, :least, tests the overall figure.
SELECT name AS function, name AS thread, name AS rank, file, module, line, self, total, total_min, total_kind,
       calls, cycle, self * 1.0 / calls AS self_per_call, total * 1.0 / calls AS total_per_call,
       self / :mean AS imbalance, function_id
FROM scope_groups
WHERE (:least IS NULL OR CASE :sort WHEN 'total' THEN total WHEN 'calls' THEN calls ELSE self END >= :least)
  -- The costs alone rule out most groups, whose names are then never looked up.
  AND (iif(:by_self, self, total) < (
    SELECT iif(:by_self, self, total) FROM scope_groups
    ORDER BY 1 DESC LIMIT NOT :per_call AND :sort IN ('self', 'total') AND :limit < 1000 AND :skip < 1000
    OFFSET min(:skip, 1000) + min(:limit, 1000))) IS NOT TRUE
ORDER BY CASE :sort WHEN 'self' THEN iif(:per_call, self * 1.0 / calls, self)
                    WHEN 'total' THEN iif(:per_call, total * 1.0 / calls, total) WHEN 'calls' THEN calls END DESC,
         iif(:sort = 'name', NULL, total) DESC, name, id
LIMIT :limit OFFSET :skip;
