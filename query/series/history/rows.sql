-- The last :limit rows of a history, oldest first. A run without the function has a cost of 0. With :of_total, the
-- cost that is shown as its own is that with its callees. It marks the changes of :scope.
WITH costs AS (SELECT *, coalesce(iif(:of_total, total, self), 0) AS cost,
                      max(abs(iif(:of_total, total, self))) OVER (PARTITION BY series) AS most FROM watched_costs)
SELECT * FROM (
  SELECT run, r.name, commit_id AS "commit", r.taken_at, s.metric, s.unit, s.runner, cost AS self, cost * 1.0 / whole AS share,
         iif(functions, total, 0) AS total, calls, iif(per_iteration, iterations, NULL) AS iterations,
         cost * 1.0 / most AS bar, marks.kind, marks.finding, iif(of_cases, cost, NULL) AS value
  FROM costs c CROSS JOIN series s ON s.id = c.series LEFT JOIN runs r ON r.id = run
  LEFT JOIN (SELECT series AS marked, since, kind, finding, max(abs(change)) FROM series_findings
             WHERE scope = :scope AND (scope = 'run' OR function_id IN watched) GROUP BY series, since) marks
    ON (marked, since) = (c.series, run)
  ORDER BY r.taken_at DESC NULLS FIRST, run DESC, metric DESC LIMIT :limit)
ORDER BY taken_at NULLS LAST, run, metric;
