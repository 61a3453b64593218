-- The imports that the remote lacks, of the runs that are here: all, or those of :benchmark. The oldest come first.
CREATE TEMP TABLE unsent_runs AS
SELECT id, path, header, benchmark, name
FROM main.runs r CROSS JOIN run_edit_files ON run_uid = r.uid
WHERE kind = 'import' AND (benchmark = :benchmark) IS NOT FALSE AND path NOT IN (SELECT path FROM remote_files)
ORDER BY taken_at, id;
