-- The run that is :back before the latest, in :benchmark or else in each benchmark.
-- Stepping from one benchmark to the next through the index reads no other runs.
WITH RECURSIVE benchmarks(name) AS (
  SELECT coalesce(:benchmark, (SELECT min(benchmark) FROM runs))
  UNION ALL
  SELECT (SELECT min(benchmark) FROM runs WHERE benchmark > benchmarks.name)
  FROM benchmarks WHERE name IS NOT NULL AND :benchmark IS NULL)
SELECT (SELECT id FROM runs WHERE benchmark = benchmarks.name ORDER BY taken_at DESC, id DESC LIMIT 1 OFFSET :back)
FROM benchmarks;
