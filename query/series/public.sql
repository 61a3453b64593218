-- The table that users' queries read. docs/schema.md lists its columns.
CREATE TEMP TABLE findings AS
SELECT finding AS id, benchmark, metric, unit, scope, function, file, case_name, kind, status, base, new, since, name, taken_at,
       commit_id, good_commit, via, note, link, change, shape, module, runner, good_name, good_at, decided_by, decided_at,
       unexplained, result_change
FROM series_findings WHERE kind <> 'outlier' ORDER BY taken_at DESC, benchmark, metric, abs(change) DESC, id;
