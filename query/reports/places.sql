-- Where each of the scope's runs has each function.
DROP VIEW IF EXISTS temp.scope_places;
CREATE TEMP VIEW scope_places AS
SELECT r.run_id, f.id AS function_id,
       iif(moved.run_id IS NULL, f.file, (SELECT path FROM paths WHERE id = moved.file_id)) AS file,
       iif(moved.run_id IS NULL, f.line, moved.line) AS line
FROM scope_runs r JOIN functions f LEFT JOIN run_functions moved ON (moved.run_id, moved.function_id) = (r.run_id, f.id);
