-- The totals of the last :limit runs of :benchmark that have :metric, or else the latest run's default metric.
-- They are per iteration if each of those runs has iterations. Oldest first.
WITH recent AS (
  SELECT r.id AS run, r.name, r.commit_id, r.taken_at, r.iterations, m.name AS metric, m.unit, rm.total
  FROM runs r
  CROSS JOIN run_metrics rm ON rm.run_id = r.id
  CROSS JOIN metrics m ON m.id = rm.metric_id
  WHERE r.benchmark = :benchmark
    AND m.name = coalesce(:metric, (
      SELECT name FROM run_metrics JOIN metrics ON id = metric_id
      WHERE is_default
        AND run_id = (SELECT id FROM runs WHERE benchmark = :benchmark ORDER BY taken_at DESC, id DESC))) COLLATE NOCASE
  ORDER BY r.taken_at DESC, r.id DESC LIMIT :limit)
SELECT run, name, commit_id AS "commit", taken_at, metric, unit,
       iif(count(iterations) OVER () = count(*) OVER (), iterations, NULL) AS iterations,
       iif(count(iterations) OVER () = count(*) OVER (), total * 1.0 / iterations, total) AS total
FROM recent ORDER BY taken_at, run;
