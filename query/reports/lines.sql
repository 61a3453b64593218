-- The lines of :functions, hottest first.
SELECT file, line, self, iif(:has_totals AND NOT :is_graph, total, NULL) AS total
FROM scope_lines WHERE line IS NOT NULL AND function_id IN (SELECT value FROM json_each(:functions))
ORDER BY scope_lines.total DESC, self DESC, file, line;
