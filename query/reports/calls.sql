-- The callers of :functions, or their callees, grouped as :by says. A call site's file and line are the caller's.
SELECT coalesce(function, '<Other>') AS function, iif(:by = 'site', s.file, f.file) AS file, s.line, module,
       sum(calls) AS calls, sum(cost) AS cost, iif(max(recurs), NULL, sum(cost) * 1.0 / :whole) AS share,
       iif(max(recurs), 'recursive', NULL) AS kind, f.function_id
FROM sites s LEFT JOIN scope_names f ON f.function_id = iif(:wants_callers, caller_id, callee_id)
WHERE iif(:wants_callers, callee_id, caller_id) IN (SELECT value FROM json_each(:functions))
GROUP BY iif(:by = 'module', module, f.function_id), iif(:by = 'site', s.file, NULL), iif(:by = 'site', s.line, NULL)
ORDER BY 6 DESC, 5 DESC, 1, 2, 3;
