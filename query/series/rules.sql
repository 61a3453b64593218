-- The settings of each benchmark, or only of :benchmark. One of :options goes before the benchmark's own, and that
-- before one for all. Stepping through the index from one name to the next reads no runs.
WITH RECURSIVE benchmarks (name) AS (
  SELECT coalesce(:benchmark, (SELECT min(benchmark) FROM runs))
  UNION ALL
  SELECT (SELECT min(benchmark) FROM runs WHERE benchmark > benchmarks.name) FROM benchmarks
  WHERE name IS NOT NULL AND :benchmark IS NULL),
offered (name, key, value, rank) AS (
  SELECT name, key, value, 1 FROM benchmarks, json_each(:options)
  UNION ALL
  SELECT name, subject, value, 2 + (benchmark = '') FROM benchmarks CROSS JOIN standing_edits
  WHERE kind = 'setting' AND benchmark IN (name, '') AND value NOT NULL
  UNION ALL
  SELECT name, NULL, NULL, 4 FROM benchmarks),
chosen AS (SELECT name, key, value, min(rank) FROM offered WHERE name NOT NULL GROUP BY name, key)
INSERT INTO series_rules
SELECT name,
       coalesce(max(value) FILTER (WHERE key = 'min-change'), :min_change) / 100.0,
       CAST(coalesce(max(value) FILTER (WHERE key = 'window'), :window) AS INTEGER),
       max(value) FILTER (WHERE key = 'max-slowdown') / 100.0,
       age_seconds(max(value) FILTER (WHERE key = 'max-age')),
       max(value) FILTER (WHERE key = 'split-by'),
       max(value) FILTER (WHERE key = 'must-see') / 100.0,
       max(value) FILTER (WHERE key = 'metric'),
       max(value) FILTER (WHERE key = 'baseline'),
       max(value) FILTER (WHERE key = 'ignore'),
       max(value) FILTER (WHERE key = 'retired') IS 'yes',
       EXISTS (SELECT 1 FROM cases) AND (
         SELECT min(t.value) < max(t.value) FROM runs r CROSS JOIN run_tags t ON (t.run_id, t.key) = (r.id, 'case')
         WHERE r.benchmark = chosen.name AND EXISTS (SELECT 1 FROM run_tags WHERE (run_id, key) = (r.id, 'results')))
FROM chosen GROUP BY name;

-- With runs to judge, only their benchmarks are wanted.
DELETE FROM series_rules
WHERE iif(:judged IS NULL, is_retired AND :skips_retired,
          benchmark NOT IN (SELECT benchmark FROM json_each(:judged) CROSS JOIN runs r ON r.id = value));
