-- Each benchmark, or only :benchmark, with its latest run that has :metric. It steps through the index from one
-- name to the next, so its cost does not grow with the number of runs.
WITH RECURSIVE benchmarks (name) AS (
  SELECT coalesce(:benchmark, (SELECT min(benchmark) FROM runs))
  UNION ALL
  SELECT (SELECT min(benchmark) FROM runs WHERE benchmark > benchmarks.name) FROM benchmarks
  WHERE name IS NOT NULL AND :benchmark IS NULL)
SELECT name,
       (SELECT id FROM runs WHERE benchmark = benchmarks.name
          AND (:metric IS NULL OR EXISTS (SELECT 1 FROM run_metrics JOIN metrics m ON m.id = metric_id
                                          WHERE run_id = runs.id AND m.name = :metric COLLATE NOCASE))
        ORDER BY taken_at DESC, id DESC LIMIT 1)
FROM benchmarks WHERE name IS NOT NULL;
