-- The series: those of the benchmark with the largest open finding first, then those that have stopped. trends.sql has
-- their points in the order of `benchmark` and `series`, which is unique only within one.
WITH sizes AS MATERIALIZED (SELECT benchmark, max(abs(change)) AS size FROM inbox_findings WHERE is_open GROUP BY 1),
stopped AS MATERIALIZED (SELECT DISTINCT benchmark FROM inbox_series WHERE is_stopped),
counts AS MATERIALIZED (
  SELECT benchmark, series, count(*) AS points, sum(count(*)) OVER (ORDER BY benchmark, series) - count(*) AS first_point
  FROM inbox_trends GROUP BY 1, 2)
SELECT * FROM inbox_series LEFT JOIN sizes USING (benchmark) LEFT JOIN counts USING (benchmark, series)
ORDER BY size DESC, benchmark IN stopped DESC, benchmark, of_cases DESC, metric, runner;
