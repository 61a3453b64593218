-- The finding :number, with the runs of its last good night and of the first on its new level.
WITH finding AS (
  SELECT *, iif(until IS NULL, since, until) AS bad_run FROM series_findings WHERE number = :number),
nights (run_id, runs) AS (
  SELECT n.run_id, (SELECT json_group_array(r.run_id) FROM series_runs r WHERE (r.series, r.night) = (f.series, n.night))
  FROM finding f CROSS JOIN series_nights n ON n.run_id IN (good_run, bad_run))
SELECT id, scope, subject, function, file, file_name, metric, unit, via,
       good_commit, iif(until IS NULL, commit_id, (SELECT commit_id FROM runs WHERE runs.id = until)),
       good_name, iif(until IS NULL, name, (SELECT name FROM runs WHERE runs.id = until)),
       before_level, after_level,
       (SELECT runs FROM nights WHERE run_id = good_run), (SELECT runs FROM nights WHERE run_id = bad_run), judged_run
FROM finding;
