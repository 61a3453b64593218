-- The lasting changes, with what the inbox and a finding's page say of them.
DROP VIEW IF EXISTS temp.inbox_changes;
CREATE TEMP VIEW inbox_changes AS
SELECT number, part_of, finding, series, benchmark, metric, unit, runner, per_iteration, scope, function, case_name AS "case",
       file, file_name, module, kind, shape, status, status IN ('open', 'investigating') AS is_open,
       is_new AND status = 'open' AS is_new, base, new, latest, change, via, part, part_change, part_via, result_change,
       bearing, dates, good_run, good_name, good_at, good_commit, since, name, taken_at, commit_id AS "commit", until,
       until_at, note, link, decided_by, decided_at, NULL AS about, NULL AS sentence
FROM series_findings WHERE kind <> 'outlier';
