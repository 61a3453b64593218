-- Adds the functions that :name names: by name or key, or as NAME@FILE.
INSERT OR IGNORE INTO matches
SELECT function_id FROM scope_flat
WHERE :name IN (function, key)
   OR (instr(:name, '@') AND :name IN (function || '@' || file_name, key || '@' || file_name, function || '@' || file));
