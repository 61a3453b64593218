-- The metrics that all of :runs have; or else those of the latest profile and the latest results of :benchmark.
WITH chosen (id) AS MATERIALIZED (
  SELECT DISTINCT value FROM json_each(:runs)
  UNION ALL
  SELECT (SELECT id FROM runs WHERE benchmark = :benchmark AND (shape = 'results') = value ORDER BY taken_at DESC, id DESC)
  FROM json_each('[0, 1]') WHERE :runs IS NULL)
SELECT m.name AS metric, max(is_default AND r.id = :last) IS TRUE AS is_default, shape = 'results' AS of_results
FROM chosen CROSS JOIN runs r USING (id) CROSS JOIN run_metrics ON run_id = r.id CROSS JOIN metrics m ON m.id = metric_id
GROUP BY m.name, of_results HAVING :runs IS NULL OR count(*) = (SELECT count(*) FROM chosen)
ORDER BY 2 DESC, of_results, min(position), m.name;
