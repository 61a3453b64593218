-- The findings of :series that are on record, the latest decision first. A night is that of the run, or if that is
-- gone a number that sorts by its time. Where there are filters (:is_filtered), the levels are not the series' own.
WITH kept AS (
  SELECT k.*, unit_factor(k.unit, s.unit, NULL) AS conversion, e.value AS status, e.made_at, last_at,
         k.runner IS s.runner AND (s.of_cases OR NOT :is_filtered) AS is_own,
         (SELECT night FROM runs CROSS JOIN series_nights ON run_id = id WHERE uid = good_uid) AS good,
         (SELECT night FROM runs CROSS JOIN series_nights ON run_id = id WHERE uid = since_uid) AS onset,
         (SELECT night FROM runs CROSS JOIN series_nights ON run_id = id WHERE uid = last_uid) AS decided
  FROM series s
  CROSS JOIN kept_findings k ON (k.benchmark, k.metric) = (s.benchmark, s.metric)
  LEFT JOIN standing_edits e ON (e.kind, e.benchmark, e.subject) = ('triage', k.benchmark, k.id)
  WHERE s.id = :series AND iif(s.of_cases, k.function IS NULL, k.scope <> 'case')
    AND (k.runner = s.runner) IS NOT FALSE
    -- If the runs of its kind are all gone, the later ones go on with it.
    AND (k.per_iteration = s.per_iteration OR NOT EXISTS (
           SELECT 1 FROM series o WHERE (o.benchmark, o.metric, o.per_iteration) = (k.benchmark, k.metric, k.per_iteration))))
SELECT id, scope, subject, file_name,
       coalesce(good, night_at(unixepoch(good_at))) + 1,
       coalesce(onset, night_at(unixepoch(taken_at))),
       iif(shape = 'step' AND onset NOT NULL, onset, night_at(unixepoch(until_at))),
       coalesce(decided, night_at(unixepoch(last_at) + 1)) + 1,
       night_at(unixepoch(anchor_at) + 1),
       before_level * coalesce(conversion, 1), after_level * coalesce(conversion, 1),
       status IS 'noise', status IN ('noise', 'accepted') IS TRUE, is_fixed, is_own AND conversion NOT NULL
FROM kept ORDER BY made_at DESC, taken_at, id;
