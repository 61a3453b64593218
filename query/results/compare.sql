-- Compares the repetitions of the runs in :base with those in :new. A verdict needs a p that passes Holm's rule among the
-- metric's cases, so that chance gives any of them one in no more than :alpha of comparisons, and a change of :min_change.
DROP TABLE IF EXISTS temp.results_compared;

CREATE TEMP TABLE results_compared AS
WITH sides (is_new, run_id) AS (SELECT 0, value FROM json_each(:base) UNION ALL SELECT 1, value FROM json_each(:new)),
members AS MATERIALIZED (
  SELECT is_new, run_id, case_id, name, package, position FROM sides CROSS JOIN run_cases USING (run_id) CROSS JOIN cases ON id = case_id
  WHERE :case IS NULL OR is_case_named(name, package, :case)),
-- A package counts only where it must, since it may have been renamed.
ambiguous AS (SELECT name FROM members GROUP BY is_new, name HAVING count(DISTINCT package) > 1),
tested AS MATERIALIZED (
  SELECT c.name, max(package) AS package, m.name AS metric, iif(unit_factor(m.unit, :unit, NULL) IS NULL, m.unit, :unit) AS unit,
         max(is_rate) AS is_rate, min(r.position) AS place, min(c.position) AS position, min(value) < max(value) AS varies,
         compare_repetitions(is_new, value * coalesce(unit_factor(m.unit, :unit, NULL), 1)) AS figures
  FROM members c CROSS JOIN run_metrics r USING (run_id) CROSS JOIN case_metrics USING (run_id, metric_id)
  CROSS JOIN metrics m ON m.id = metric_id CROSS JOIN repetitions USING (run_id, metric_id, case_id)
  WHERE :metric IS NULL OR is_listed(replace(:metric, ',', char(10)), m.name)
  GROUP BY m.name, m.unit, c.name, iif(c.name IN ambiguous, package, '')),
figured AS (
  SELECT name, package, metric, unit, is_rate, min(place) OVER (PARTITION BY metric) AS place, position, varies, figures ->> 0 AS p_value,
         figures ->> 1 AS base_repetitions, figures ->> 2 AS base, figures ->> 3 AS base_low, figures ->> 4 AS base_high,
         figures ->> 5 AS new_repetitions, figures ->> 6 AS new, figures ->> 7 AS new_low, figures ->> 8 AS new_high
  FROM tested),
ranked AS (
  SELECT *, (new - base) * 1.0 / abs(base) AS change, count(*) OVER tests AS tests, row_number() OVER (tests ORDER BY p_value) AS rank
  FROM figured WINDOW tests AS (PARTITION BY metric, unit, varies AND p_value NOT NULL))
SELECT *, CASE WHEN max(p_value * (tests - rank + 1)) OVER (PARTITION BY metric, unit, varies AND p_value NOT NULL ORDER BY rank) <= :alpha
                    AND new <> base AND (abs(change) >= :min_change) IS NOT FALSE
               THEN iif((new > base) <> is_rate, 'regressed', 'improved') ELSE 'unchanged' END AS verdict
FROM ranked;
