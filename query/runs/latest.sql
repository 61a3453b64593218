-- The run that is :back before the latest, in :benchmark or else in each benchmark. Where a benchmark has both
-- profiles and results, :wants_results says which count, unless it is NULL.
-- Stepping from one benchmark to the next through the index reads no other runs.
WITH RECURSIVE benchmarks(name) AS (
  SELECT coalesce(:benchmark, (SELECT min(benchmark) FROM runs))
  UNION ALL
  SELECT (SELECT min(benchmark) FROM runs WHERE benchmark > benchmarks.name)
  FROM benchmarks WHERE name IS NOT NULL AND :benchmark IS NULL)
SELECT (SELECT id FROM runs WHERE benchmark = b.name AND (kind IS NULL OR (shape = 'results') = kind)
        ORDER BY taken_at DESC, id DESC LIMIT 1 OFFSET :back)
FROM (SELECT name, (SELECT :wants_results FROM runs WHERE benchmark = benchmarks.name AND (shape = 'results') = :wants_results
                    LIMIT :wants_results NOT NULL) AS kind
      FROM benchmarks LIMIT -1 OFFSET 0) b;
