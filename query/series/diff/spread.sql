-- The changes that lie in no single function, the largest first.
SELECT CASE kind WHEN 'regression' THEN 'regressed' ELSE 'improved' END AS verdict, scope, base, new,
       change / :total AS change, coalesce(n.function, '<Other>') AS function, n.file, n.module,
       (SELECT function FROM scope_names WHERE function_id = via_id) AS via
FROM series_changes c LEFT JOIN scope_names n USING (function_id)
WHERE scope NOT IN ('function', 'run') ORDER BY c.change DESC, function;
