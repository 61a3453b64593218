-- The regressions that stand, and what else the last night showed; the gravest first, each before the functions that
-- explain it. A whole run that is only slower or faster by :notable or more is no verdict on the code.
DROP TABLE IF EXISTS temp.check_rows;

CREATE TEMP TABLE check_rows AS
SELECT number, finding, series, benchmark, metric, unit, runner, scope, function, case_name, file, module, status,
       CASE kind WHEN 'regression' THEN iif(is_new, 'regressed', 'ongoing') WHEN 'improvement' THEN 'improved' ELSE kind END AS shown,
       base, iif(latest IS NULL, new, iif(latest = 0 AND NOT of_cases, NULL,
                                          iif(latest = CAST(latest AS INTEGER), CAST(latest AS INTEGER), latest))) AS new,
       change, via, since, name, taken_at, commit_id, good_at, good_commit, note, link, shape, dates, extent,
       part_of, part, part_change, part_via, unexplained, result_change, bearing,
       coalesce((SELECT key FROM functions WHERE functions.id = function_id), function) AS key,
       coalesce((SELECT line FROM run_functions p WHERE (p.run_id, p.function_id) = (since, f.function_id)),
                (SELECT line FROM functions WHERE functions.id = function_id)) AS line,
       abs(coalesce((SELECT change FROM series_findings WHERE number = f.part_of), change)) AS size
FROM series_findings f
WHERE iif(kind = 'regression', status IN ('open', 'investigating'),
          is_new AND kind <> 'outlier' AND series NOT IN (SELECT series FROM check_statuses WHERE status = 'accepted'));

INSERT INTO check_rows (series, benchmark, metric, unit, runner, scope, shown, base, new, change, size)
SELECT id, benchmark, metric, unit, runner, 'run', iif(change > 0, 'slower', 'faster'), base, new, change, abs(change)
FROM (SELECT s.*, iif(s.of_cases, NULL, v.base) AS base, iif(s.of_cases, NULL, v.new) AS new, v.new * 1.0 / v.base - 1 AS change
      FROM series s JOIN series_verdicts v ON v.series = s.id JOIN check_statuses c ON c.series = s.id
      WHERE v.scale NOT NULL AND NOT v.has_too_few_runs AND is_current AND status <> 'accepted' AND v.base > 0
        AND s.id NOT IN (SELECT series FROM check_rows WHERE scope = 'run'))
WHERE abs(change) >= :notable;

INSERT INTO check_rows (series, benchmark, metric, unit, runner, scope, case_name, file, shown, bearing)
SELECT series, benchmark, metric, unit, runner, 'case', name, nullif(package, ''), outcome, message FROM check_missing;
