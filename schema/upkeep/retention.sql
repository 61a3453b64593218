-- The runs, of :benchmark or else of all, that no rule keeps. A rule that is NULL keeps none, and with no rule
-- at all every run is kept. Each benchmark is counted by itself, and its results apart from its profiles.
--   :keep_last       keeps that many of the newest
--   :cutoff          keeps those from that time on
--   :period          keeps the newest of each 'day', 'week' (from Monday) or 'month', in UTC
--   :originals_only  leaves out the runs that have no original to lose
SELECT id
FROM (SELECT id, taken_at,
             row_number() OVER (PARTITION BY benchmark, shape = 'results' ORDER BY taken_at DESC, id DESC) AS age,
             row_number() OVER (
               PARTITION BY benchmark, shape = 'results',
                            CASE :period WHEN 'day' THEN date(taken_at) WHEN 'week' THEN date(taken_at, 'weekday 0')
                                                    ELSE substr(taken_at, 1, 7) END
               ORDER BY taken_at DESC, id DESC) AS age_in_period
      FROM runs WHERE :benchmark IS NULL OR benchmark = :benchmark) r
WHERE coalesce(:keep_last, :cutoff, :period) NOT NULL
  AND (:keep_last IS NULL OR age > :keep_last)
  AND (:cutoff IS NULL OR taken_at < :cutoff)
  AND (:period IS NULL OR age_in_period > 1)
  AND (NOT :originals_only OR EXISTS (SELECT 1 FROM sources WHERE run_id = r.id))
