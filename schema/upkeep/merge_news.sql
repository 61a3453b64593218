-- How many edits and kept findings are only in `other`.
SELECT (SELECT count(*) FROM (SELECT uid FROM other.edit_log EXCEPT SELECT uid FROM main.edit_log))
  + (SELECT count(*) FROM (SELECT uid FROM other.run_edits WHERE kind <> 'import' EXCEPT SELECT uid FROM main.run_edits))
  + (SELECT count(*) FROM (SELECT * FROM other.kept_findings EXCEPT SELECT * FROM main.kept_findings));
