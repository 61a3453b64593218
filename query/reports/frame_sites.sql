-- The calls of scope_frames, for sites.sql.
INSERT INTO sites
SELECT function_id, callee_id, file, line, NULL, iif(:has_totals, sum(value), NULL), false
FROM scope_frames WHERE callee_id IS NOT NULL GROUP BY function_id, callee_id, file, line;
