-- The benchmarks in the order of their names, each with its latest run. With :metric only runs that have it count,
-- unless no run does: then judging them says what is wrong.
WITH RECURSIVE names (benchmark) AS (
  SELECT coalesce(:benchmark, (SELECT min(benchmark) FROM runs))
  UNION ALL
  SELECT (SELECT min(benchmark) FROM runs WHERE benchmark > names.benchmark) FROM names
  WHERE benchmark IS NOT NULL AND :benchmark IS NULL),
wanted AS MATERIALIZED (SELECT id FROM metrics WHERE name = :metric COLLATE NOCASE)
SELECT r.benchmark, r.id AS run, r.name, r.taken_at
FROM names CROSS JOIN runs r ON r.id = (
  SELECT id FROM runs
  WHERE benchmark = names.benchmark
    AND (NOT EXISTS (SELECT 1 FROM wanted)
         OR EXISTS (SELECT 1 FROM run_metrics WHERE run_id = runs.id AND metric_id IN wanted))
  ORDER BY taken_at DESC, id DESC LIMIT 1)
ORDER BY r.benchmark;
