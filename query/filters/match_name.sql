-- Adds the functions that :name names: by name or key, or as NAME@FILE, where FILE is the end of a path. One that is
-- there already counts as a change, which tells that the name fits.
INSERT OR REPLACE INTO matches
SELECT function_id FROM scope_flat
WHERE :name IN (function, key)
  OR (instr(:name, '@') AND (is_name_at(:name, function, file, function_id) OR is_name_at(:name, key, file, function_id)));
