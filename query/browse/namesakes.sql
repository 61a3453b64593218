-- The scope's :functions, the dearest first.
SELECT * FROM scope_flat WHERE function_id IN (SELECT value FROM json_each(:functions)) ORDER BY total DESC, self DESC, file, line;
