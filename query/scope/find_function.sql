-- The scope's functions that :text names: by name or key, else as NAME@FILE, where FILE is the end of a path.
-- A name may also be spelled as in a call path, with ':' for ';'.
WITH named AS MATERIALIZED (
  SELECT function_id, function, :text IN (function, key) AS is_whole
  FROM scope_flat
  WHERE is_whole
     OR (instr(:text, '@') AND (is_name_at(:text, function, file, function_id) OR is_name_at(:text, key, file, function_id)))
     OR (instr(function, ';') AND :text = replace(function, ';', ':')))
SELECT json_group_array(function_id), min(function), count(*)
FROM named WHERE is_whole OR NOT EXISTS (SELECT 1 FROM named WHERE is_whole);
