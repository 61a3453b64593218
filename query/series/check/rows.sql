-- The regressions that stand, and what else the last night showed; the gravest first. A whole run that is only slower
-- or faster by :notable or more is no verdict on the code.
WITH shown AS (
  SELECT number, id, series, benchmark, metric, unit, runner, scope, function, case_name, file, module, status,
         CASE kind WHEN 'regression' THEN iif(is_new, 'regressed', 'ongoing') WHEN 'improvement' THEN 'improved' ELSE kind END
           AS shown,
         base, iif(latest IS NULL, new, iif(latest = 0, NULL, iif(latest = CAST(latest AS INTEGER), CAST(latest AS INTEGER), latest)))
           AS new,
         change, via, since, name, taken_at, commit_id, good_at, good_commit, note, link, shape, dates, function_id, extent
  FROM series_findings
  WHERE iif(kind = 'regression', status IN ('open', 'investigating'),
            is_new AND kind <> 'outlier' AND series NOT IN (SELECT series FROM check_statuses WHERE status = 'accepted'))),
machines AS (
  SELECT s.*, v.base, v.new, v.new * 1.0 / v.base - 1 AS change
  FROM series s JOIN series_verdicts v ON v.series = s.id JOIN check_statuses c ON c.series = s.id
  WHERE v.scale NOT NULL AND NOT v.has_too_few_runs AND is_current AND NOT s.of_cases AND status <> 'accepted' AND v.base > 0
    AND s.id NOT IN (SELECT series FROM shown WHERE scope = 'run'))
SELECT *, iif(shown IN ('slower', 'faster'), 'unchanged', shown) AS verdict, id AS finding, case_name AS "case",
       commit_id AS "commit", (SELECT nullif(max(last_run, 0), 0) FROM series WHERE series.id = series) AS run,
       coalesce((SELECT key FROM functions WHERE functions.id = function_id), function) AS key,
       coalesce((SELECT line FROM run_functions p WHERE (p.run_id, p.function_id) = (since, rows.function_id)),
                (SELECT line FROM functions WHERE functions.id = function_id)) AS line
FROM (SELECT * FROM shown
      UNION ALL
      SELECT NULL, NULL, id, benchmark, metric, unit, runner, 'run', NULL, NULL, NULL, NULL, NULL,
             iif(change > 0, 'slower', 'faster'), base, new, change, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
             NULL
      FROM machines WHERE abs(change) >= :notable) rows
ORDER BY CASE shown WHEN 'regressed' THEN 0 WHEN 'ongoing' THEN 1 WHEN 'improved' THEN 2 ELSE 3 END,
         scope = 'run', abs(change) DESC, benchmark, metric, function;
