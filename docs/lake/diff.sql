-- Two sets of runs, by function, for Spark and DuckDB alike. It needs questions.sql, and two views of your own with a
-- column `uid`: base_runs and new_runs.
-- `base` and `new` are self costs: means over the set's runs, per iteration if every run has iterations, and NULL for
-- a function that the set lacks. The verdict is the latest finding that began after the one set and by the end of the other.
CREATE OR REPLACE TEMPORARY VIEW function_diff AS
WITH sides AS (
  SELECT side, uid, benchmark, taken_at, iterations
  FROM (SELECT 'base' AS side, uid FROM base_runs UNION SELECT 'new', uid FROM new_runs) AS chosen JOIN runs USING (uid)),
weights AS (
  SELECT side, uid, metric, unit,
         count(*) OVER (PARTITION BY side, metric, unit)
           * CASE WHEN count(iterations) OVER () = count(*) OVER () THEN iterations ELSE 1 END AS divisor
  FROM sides JOIN run_metrics ON run_uid = uid),
costs AS (
  SELECT c.metric, c.unit, key, file_name,
         sum(CASE WHEN side = 'base' THEN self / divisor END) AS base, sum(CASE WHEN side = 'new' THEN self / divisor END) AS new,
         sum(CASE WHEN side = 'base' THEN total / divisor END) AS base_total,
         sum(CASE WHEN side = 'new' THEN total / divisor END) AS new_total
  FROM function_costs c JOIN weights w ON w.uid = c.run_uid AND w.metric = c.metric AND w.unit = c.unit
  GROUP BY c.metric, c.unit, key, file_name),
spans AS (
  SELECT benchmark, max(CASE WHEN side = 'base' THEN taken_at END) AS base_end,
         max(CASE WHEN side = 'new' THEN taken_at END) AS new_end
  FROM sides GROUP BY benchmark),
verdicts AS (
  SELECT f.*, row_number() OVER (PARTITION BY metric, subject, file_name ORDER BY taken_at DESC, id) AS age
  FROM findings f JOIN spans s ON s.benchmark = f.benchmark
  WHERE scope = 'function' AND taken_at > base_end AND taken_at <= new_end)
SELECT c.*, coalesce(c.new, 0) - coalesce(c.base, 0) AS delta, v.id AS finding, v.kind, v.status
FROM costs c
LEFT JOIN verdicts v ON age = 1 AND v.metric = c.metric AND v.subject = c.key AND v.file_name IS NOT DISTINCT FROM c.file_name;
