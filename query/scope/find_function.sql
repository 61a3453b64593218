-- The scope's functions that :text names: by name or key, else as NAME@FILE, where FILE is the end of a path.
-- A name may also be spelled as in a call path, with ':' for ';'.
WITH named AS MATERIALIZED (
  SELECT function_id, function, file, :text IN (function, key) AS is_whole,
         substr(:text, length(iif(instr(:text, function || '@') = 1, function, key)) + 2) AS wanted
  FROM scope_flat
  WHERE :text IN (function, key) OR instr(:text, function || '@') = 1 OR instr(:text, key || '@') = 1
     OR (instr(function, ';') AND :text = replace(function, ';', ':')))
SELECT json_group_array(function_id), min(function), count(*)
FROM named
WHERE is_whole OR (NOT EXISTS (SELECT 1 FROM named WHERE is_whole)
                   AND substr('/' || replace(file, '\', '/'), -length(wanted) - 1) = '/' || replace(wanted, '\', '/')
                   OR file = wanted)
   OR (NOT EXISTS (SELECT 1 FROM named WHERE is_whole) AND :text = replace(function, ';', ':'));
