-- Adds the functions whose module or file is in :modules, whole or as a base name, except those in :spared.
INSERT OR IGNORE INTO matches
SELECT function_id FROM scope_flat CROSS JOIN json_each(:modules) wanted
WHERE (wanted.value IN (module, file, file_name) OR substr(module, -length(wanted.value) - 1) = '/' || wanted.value)
  AND function_id NOT IN (SELECT value FROM json_each(:spared));
