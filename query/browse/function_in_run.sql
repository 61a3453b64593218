-- The one function of :run with the :key of a name, and with that :file and :line unless they are NULL.
SELECT iif(min(function_id) = max(function_id), function_id, NULL)
FROM functions f CROSS JOIN flat_profile p ON (p.run_id, p.function_id) = (:run, f.id)
WHERE f.key = :key AND (p.file = :file) IS NOT FALSE AND (p.line = :line) IS NOT FALSE;
