-- The results of :runs, or else of :benchmark, or else all. A :limit keeps the newest runs' first.
SELECT * FROM (
  SELECT benchmark, case_name AS "case", package, metric, iif(factor IS NULL, unit, :unit) AS unit,
         value * coalesce(factor, 1) AS value, repetitions, outcome, nullif(outcome, 'ok') AS lack, message, name,
         commit_id AS "commit", taken_at, run_id AS run, higher_is_better, position, place, count(*) OVER () AS rows
  FROM (SELECT *, unit_factor(unit, :unit, NULL) AS factor,
               (SELECT r.position FROM run_metrics r JOIN metrics m ON m.id = metric_id WHERE r.run_id = v.run_id AND m.name = metric) AS place
        FROM result_values v
        WHERE run_id IN (SELECT value FROM json_each(:runs)) AND (:case IS NULL OR is_case_named(case_name, package, :case))
          AND (:metric IS NULL OR is_listed(replace(:metric, ',', char(10)), metric)))
  ORDER BY taken_at DESC, run DESC, position, place LIMIT :limit)
ORDER BY taken_at, run, position, place;
