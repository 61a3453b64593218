-- The benchmark of the runs in :removed; NULL if they are of several.
SELECT iif(min(benchmark) = max(benchmark), benchmark, NULL) FROM runs WHERE id IN (SELECT value FROM json_each(:removed));
