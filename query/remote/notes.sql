-- After series_open: the notes that the remote should get. A warehouse may hold any part of a history, so it speaks
-- only of what it can know, and overrules a note only if it has seen a later night, or all that there is.
CREATE TEMP TABLE speakers AS
SELECT folder, max(as_of) AS as_of,
       NOT EXISTS (SELECT 1 FROM remote_runs r WHERE (r.folder, is_here) = (b.folder, 0))
       AND folder NOT IN (SELECT folder FROM unknown_edit_files)
       AND folder_of('') NOT IN (SELECT folder FROM unknown_edit_files) AS knows_all
FROM (SELECT folder_of(benchmark) AS folder, max(taken_at) AS as_of FROM main.runs GROUP BY benchmark
      UNION ALL
      SELECT folder, NULL FROM note_files) b
WHERE (folder = folder_of(:benchmark)) IS NOT FALSE GROUP BY folder;

CREATE TEMP TABLE standing_notes AS SELECT * FROM note_files;

-- A fall of the last three nights may yet prove a dip, so it is not told of, and fixes nothing.
CREATE TEMP TABLE young_falls AS
SELECT number, series, scope, subject FROM series_findings f
WHERE kind <> 'regression' AND first_run NOT NULL
  AND (SELECT count(DISTINCT night) FROM series_runs WHERE series = f.series AND night > f.night) < 3;

CREATE TEMP TABLE unsent_notes AS
WITH known AS (
  SELECT f.*, coalesce(f.record, f.id) AS note_id, folder_of(f.benchmark) AS folder,
         f.first_run IS NULL OR f.since IS NULL OR k.is_pruned IS 1 AS is_on_record,
         coalesce(b.note ->> 'is_pruned', k.is_pruned, 0) AS is_pruned,
         f.is_fixed AND (f.first_run NOT NULL OR k.is_fixed
                         OR EXISTS (SELECT 1 FROM main.runs WHERE (benchmark, taken_at) = (f.benchmark, k.anchor_at)))
           AND NOT EXISTS (SELECT 1 FROM young_falls y
                           WHERE y.series = f.series AND (y.subject = f.subject OR 'function' <> y.scope OR 'function' <> f.scope))
           AS stays_fixed,
         coalesce((SELECT taken_at FROM main.runs WHERE id = f.first_run), f.good_at) AS first_at,
         coalesce((SELECT max(taken) FROM series_runs
                   WHERE series = f.series AND night = (SELECT night FROM series_nights WHERE run_id = f.last_run)),
                  unixepoch(f.until_at)) AS last_dating
  FROM series_findings f CROSS JOIN series_verdicts v ON v.series = f.series
  LEFT JOIN main.kept_findings k ON k.id = f.record
  LEFT JOIN main.finding_notes b ON b.id = f.record AND b.is_borrowed
  WHERE f.id NOT NULL AND f.good_at NOT NULL AND NOT v.has_too_few_runs AND f.number NOT IN (SELECT number FROM young_falls)),
stated AS (
  SELECT *, iif(stays_fixed, 'fixed',
                substr(uid_of(kind, shape, since_uid, good_uid, last_dating, last_dating < last_taken), 1, 8)) AS state
  FROM known)
SELECT k.folder, coalesce(n.number, 0) + 1 AS number, s.as_of, k.state,
       note_id AS id, benchmark, metric, runner, per_iteration, unit, scope, subject, function, file, file_name, module,
       case_name, kind, shape, base, new, change, via, good_uid, good_name, good_at, good_commit, since_uid, name, taken_at,
       commit_id, until_at, before_level, after_level, strftime('%Y-%m-%dT%H:%M:%SZ', last_taken, 'unixepoch') AS anchor_at,
       stays_fixed AS is_fixed, is_pruned, first_at, strftime('%Y-%m-%dT%H:%M:%SZ', last_dating, 'unixepoch') AS last_at
FROM stated k CROSS JOIN speakers s USING (folder) LEFT JOIN standing_notes n ON (n.folder, n.id) = (k.folder, note_id)
WHERE k.state IS NOT n.state AND (n.id IS NULL OR s.as_of > n.as_of OR knows_all)
  AND iif(is_on_record, iif(n.id IS NULL, is_pruned, stays_fixed AND n.state <> 'withdrawn'),
          NOT EXISTS (SELECT 1 FROM remote_runs r
                      WHERE (r.folder, is_here) = (k.folder, 0) AND r.taken_at BETWEEN good_at AND k.taken_at))
GROUP BY k.folder, note_id;

INSERT INTO unsent_notes (folder, number, as_of, state, id)
SELECT folder, number + 1, max(n.as_of, coalesce(s.as_of, '')), 'withdrawn', id
FROM standing_notes n CROSS JOIN speakers s USING (folder)
WHERE state <> 'withdrawn' AND id NOT IN (SELECT coalesce(record, id) FROM series_findings WHERE id NOT NULL)
  AND id NOT IN (SELECT id FROM main.finding_notes WHERE is_borrowed)
  AND (knows_all OR (s.as_of > n.as_of AND EXISTS (
         SELECT 1 FROM main.finding_notes c
         WHERE (c.id, c.path) = (n.id, n.path) AND NOT EXISTS (
           SELECT 1 FROM remote_runs r
           WHERE (r.folder, is_here) = (n.folder, 0) AND r.taken_at BETWEEN note ->> 'first_at' AND n.as_of))));
