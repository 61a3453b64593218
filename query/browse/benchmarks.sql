-- The benchmarks in the order of their names, each with its latest run. Stepping through the index from one name to the
-- next reads no other runs; and a benchmark is searched for results only if there are any.
WITH RECURSIVE names (benchmark) AS (
  SELECT min(benchmark) FROM runs
  UNION ALL
  SELECT (SELECT min(benchmark) FROM runs WHERE benchmark > names.benchmark) FROM names WHERE benchmark NOT NULL)
SELECT r.benchmark, r.id AS run, r.name, r.taken_at, row_number() OVER (ORDER BY r.taken_at DESC, r.id DESC) = 1 AS is_newest,
       EXISTS (SELECT 1 FROM runs WHERE benchmark = r.benchmark AND shape <> 'results') AS has_profiles,
       iif(EXISTS (SELECT 1 FROM cases), EXISTS (SELECT 1 FROM runs WHERE benchmark = r.benchmark AND shape = 'results'), 0)
         AS has_results
FROM names CROSS JOIN runs r ON r.id = (SELECT id FROM runs WHERE benchmark = names.benchmark ORDER BY taken_at DESC, id DESC)
ORDER BY r.benchmark;
