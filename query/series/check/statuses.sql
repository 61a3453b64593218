-- How each series stands at the time :now. It is short of samples if it would miss a growth of :blind_above.
DROP TABLE IF EXISTS temp.check_statuses;

CREATE TEMP TABLE check_statuses AS
SELECT *, CASE WHEN has_new THEN 'regressed' WHEN is_stale THEN 'stale' WHEN is_accepted THEN 'accepted'
               WHEN has_any THEN 'ongoing' WHEN has_too_few_runs THEN 'too few runs'
               WHEN is_short THEN 'too few samples' ELSE 'ok' END AS status
FROM (SELECT s.id AS series, s.benchmark, s.metric, s.runner, s.kind, s.of_cases, nullif(max(last_run, 0), 0) AS run,
             r.name, r.taken_at, v.has_too_few_runs, v.baseline_runs, v.scale, v.detectable,
             iif(s.of_cases, 0, v.longer) AS longer, window_size, must_see,
             :now - stored.taken AS age, :now - stored.taken > max_age IS TRUE AS is_stale,
             v.detectable > coalesce(must_see, iif(s.of_cases, 0.999, :blind_above)) + 1e-12 AS is_short,
             must_see NOT NULL AND is_current AND (v.has_too_few_runs OR v.detectable > must_see + 1e-12) AS cannot_see,
             EXISTS (SELECT 1 FROM series_nights n WHERE (n.benchmark, n.night) = (s.benchmark, s.last_night) AND is_accepted)
               AS is_accepted,
             f.has_new, f.b NOT NULL AS has_any, coalesce(f.regressed, 0) AS regressed, coalesce(f.ongoing, 0) AS ongoing
      FROM series s
      JOIN series_rules USING (benchmark)
      JOIN series_verdicts v ON v.series = s.id
      LEFT JOIN runs r ON r.id = last_run
      -- Its age is that of its latest stored run, whichever run is judged.
      JOIN (SELECT id AS aged, iif(max_age IS NULL, NULL, (
              SELECT unixepoch(taken_at) FROM runs
              WHERE runs.benchmark = series.benchmark AND (shape = 'results') = series.of_cases
                AND EXISTS (SELECT 1 FROM run_metrics JOIN metrics m ON m.id = metric_id WHERE run_id = runs.id AND m.name = metric)
                AND (runner IS NULL OR runner = trim(
                       coalesce((SELECT value FROM run_tags WHERE (run_id, key) = (runs.id, split_by)), '') || ' ' ||
                       coalesce((SELECT value FROM run_tags WHERE (run_id, key) = (runs.id, 'case') AND has_tied_cases), '')))
              ORDER BY taken_at DESC LIMIT 1)) AS taken
            FROM series JOIN series_rules USING (benchmark)) stored ON aged = s.id
      LEFT JOIN (SELECT benchmark AS b, metric AS m, runner AS k, of_cases AS c, max(is_new) AS has_new,
                        sum(is_new AND part_of IS NULL) AS regressed, sum(NOT is_new AND part_of IS NULL) AS ongoing
                 FROM series_findings WHERE kind = 'regression' AND status IN ('open', 'investigating') GROUP BY 1, 2, 3, 4) f
        ON (b, m, c) = (s.benchmark, s.metric, s.of_cases) AND k IS s.runner
      WHERE NOT is_superseded)
ORDER BY benchmark, of_cases, metric, runner;
