-- Puts findings on record: the one numbered :number, as it is decided on; or with :removed those that the runs in it
-- help to date, as they are pruned. The levels of all that are on record already are brought up to the last night.
INSERT INTO kept_findings
SELECT coalesce(record, id), benchmark, metric, runner, per_iteration, unit, scope, subject, function, file, file_name,
       module, case_name, kind, shape, base, new, change, via, good_uid, good_name, good_at, good_commit, since_uid,
       name, taken_at, commit_id, until_at, before_level, after_level, strftime('%Y-%m-%dT%H:%M:%SZ', last_taken, 'unixepoch'), is_fixed, loses_runs
FROM (SELECT *, EXISTS (
        SELECT 1 FROM series_runs r
        WHERE r.series = f.series AND r.run_id IN (SELECT value FROM json_each(:removed))
          AND r.night BETWEEN (SELECT night FROM series_nights WHERE run_id = first_run)
                          AND (SELECT night FROM series_nights WHERE run_id = last_run)) AS loses_runs
      FROM series_findings f WHERE id NOT NULL)
WHERE number = :number OR loses_runs OR (record NOT NULL AND :removed NOT NULL)
ON CONFLICT DO UPDATE SET
  (kind, shape, base, new, change, via, good_uid, good_name, good_at, good_commit, since_uid, name, taken_at, commit_id,
   until_at, unit, before_level, after_level, anchor_at, is_fixed)
  = (excluded.kind, excluded.shape, excluded.base, excluded.new, excluded.change, excluded.via, excluded.good_uid,
     excluded.good_name, excluded.good_at, excluded.good_commit, excluded.since_uid, excluded.name, excluded.taken_at,
     excluded.commit_id, excluded.until_at, excluded.unit, excluded.before_level, excluded.after_level, excluded.anchor_at,
     excluded.is_fixed),
  is_pruned = is_pruned OR excluded.is_pruned;
