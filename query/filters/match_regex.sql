-- Adds the functions whose name or key matches the regular expression :name anywhere.
INSERT OR REPLACE INTO matches
SELECT function_id FROM scope_flat WHERE function REGEXP :name OR (key <> function AND key REGEXP :name);
