-- The findings: the changes that the nights show, joined with those on record. A record speaks for its finding if
-- the runs that dated it are gone.
DROP TABLE IF EXISTS temp.series_findings;

CREATE TEMP TABLE series_findings AS
WITH dated AS (
  SELECT c.rowid AS number, c.*, s.benchmark, s.metric, s.unit, s.runner, s.per_iteration, s.of_cases, s.is_rate,
         s.is_memory, s.last_night,
         c.is_new AND s.is_current AND NOT s.is_superseded AS is_tonight, s.last_run AS judged_run, s.last_taken,
         (SELECT night FROM series_nights WHERE run_id = c.since) AS night,
         k.id NOT NULL AND (NOT c.is_live OR k.is_pruned OR NOT EXISTS (SELECT 1 FROM runs WHERE uid = k.since_uid))
           AS is_on_record
  FROM series_changes c CROSS JOIN series s ON s.id = c.series LEFT JOIN kept_findings k ON k.id = c.record),
described AS (
  SELECT iif(bad.uid IS NULL OR kind = 'outlier', NULL,
             short_id_of(d.benchmark, metric, scope, subject, file_name, bad.uid)) AS id,
         d.number, scope, subject, iif(of_cases, NULL, function) AS function, file, file_name, module,
         iif(of_cases, function, (SELECT tied_case FROM series_nights WHERE run_id = since)) AS case_name, kind, d.shape,
         CASE WHEN NOT of_cases THEN base WHEN scope = 'case' THEN iif(is_rate, 1.0 / base, coalesce(base, 0)) END AS base,
         CASE WHEN NOT of_cases THEN new WHEN scope = 'case' THEN iif(is_rate, 1.0 / new, coalesce(new, 0)) END AS new,
         change, via,
         good.uid AS good_uid, good.name AS good_name, good.taken_at AS good_at, good.commit_id AS good_commit,
         bad.uid AS since_uid, bad.name, bad.taken_at, bad.commit_id,
         (SELECT taken_at FROM runs WHERE id = until) AS until_at
  FROM dated d LEFT JOIN runs good ON good.id = good_run LEFT JOIN runs bad ON bad.id = since WHERE NOT is_on_record
  UNION ALL
  SELECT k.id, d.number, k.scope, k.subject, k.function, k.file, k.file_name, k.module, k.case_name, k.kind, k.shape,
         k.base * unit_factor(k.unit, d.unit, NULL), k.new * unit_factor(k.unit, d.unit, NULL), k.change, k.via,
         good_uid, good_name, good_at, good_commit, since_uid, name, taken_at, commit_id, until_at
  FROM dated d CROSS JOIN kept_findings k ON k.id = record WHERE is_on_record)
SELECT f.*, f.id AS finding, d.of_cases, d.is_memory, d.series, d.benchmark, d.metric, d.unit, d.runner, d.per_iteration, d.record, d.function_id, d.via_id,
       (SELECT id FROM runs WHERE uid = f.good_uid) AS good_run, (SELECT id FROM runs WHERE uid = f.since_uid) AS since,
       d.first_run, iif(f.shape = 'creep', d.until, NULL) AS until,
       d.last_run, d.judged_run, d.last_taken, d.night,
       iif(d.of_cases AND f.scope = 'run', NULL, iif(d.is_rate, 1.0 / d.latest, d.latest)) AS latest, d.moved, d.is_fixed,
       d.before_level, d.after_level,
       CASE WHEN f.kind = 'outlier' THEN NULL
            WHEN e.value = 'noise' THEN 'noise'
            WHEN d.is_fixed THEN 'fixed'
            WHEN e.value IN ('accepted', 'investigating') THEN e.value
            WHEN f.kind <> 'regression' THEN 'accepted'
            WHEN e.value IS NULL AND EXISTS (
              SELECT 1 FROM series_nights n
              WHERE n.benchmark = d.benchmark AND is_accepted AND n.night >= coalesce(d.night, night_at(unixepoch(f.taken_at)))
                AND EXISTS (SELECT 1 FROM series o CROSS JOIN series_runs r ON (r.series, r.night) = (o.id, n.night)
                            WHERE (o.benchmark, o.metric) = (d.benchmark, d.metric) AND o.runner IS d.runner))
              THEN 'accepted'
            ELSE 'open' END AS status,
       d.is_tonight AND coalesce(e.value, 'open') = 'open' AS is_new,
       iif(f.kind = 'outlier', NULL,
           replace(iif(f.kind = 'regression', 'last good ', 'last before ') || night_in_words(f.good_at, f.good_commit)
           || coalesce(iif(f.kind = 'regression', ', first bad ', ', first after ') || night_in_words(f.taken_at, f.commit_id), ''),
           char(10), '\x0a'))
         AS dates,
       CASE f.scope WHEN 'subtree' THEN 'its callees' WHEN 'file' THEN 'its file' WHEN 'module' THEN 'its module' END AS extent,
       e.note, e.link, e.author AS decided_by, substr(e.made_at, 1, 19) || 'Z' AS decided_at,
       -- joined.sql fills the rest.
       NULL AS part_of, NULL AS part, NULL AS part_change, NULL AS part_via, NULL AS unexplained, NULL AS result_change, NULL AS bearing
FROM described f CROSS JOIN dated d USING (number)
CROSS JOIN series_rules r ON r.benchmark = d.benchmark
LEFT JOIN standing_edits e ON (e.kind, e.benchmark, e.subject) = ('triage', d.benchmark, d.record)
WHERE NOT is_listed(ignored, f.subject) AND NOT is_listed(ignored, iif(f.scope = 'function', f.function, NULL))
  -- Go puts a sample there when the machine has kept a thread waiting. It follows the load, and no code.
  AND f.subject IS NOT 'runtime.asyncPreempt'
  AND (d.is_live OR abs(f.change) >= min_change);
