-- Questions about a whole fleet, for Spark and DuckDB alike, on the views of spark.sql or duckdb.sql.
-- As in profdb, a function is the same in two runs if its key and its file's base name are.

CREATE OR REPLACE TEMPORARY VIEW function_costs AS
SELECT benchmark, month, run_uid, metric, unit, f.key, f.file_name, self, total
FROM flat_profile JOIN functions f ON f.id = function_id;

-- Each function's cost over all runs of all benchmarks.
CREATE OR REPLACE TEMPORARY VIEW top_functions AS
SELECT metric, unit, key, file_name, sum(self) AS self, sum(total) AS total, count(*) AS benchmarks
FROM (SELECT benchmark, metric, unit, key, file_name, sum(self) AS self, sum(total) AS total
      FROM function_costs GROUP BY benchmark, metric, unit, key, file_name) AS by_benchmark
GROUP BY metric, unit, key, file_name;

-- Each function's cost in each run that has it, with any finding about it that began there.
CREATE OR REPLACE TEMPORARY VIEW function_history AS
SELECT c.benchmark, c.month, c.run_uid, r.name, r.commit_id, r.taken_at, r.iterations, c.metric, c.unit, c.key, c.file_name,
       c.self, c.total, f.id AS finding, f.kind, f.status
FROM (SELECT benchmark, month, run_uid, metric, unit, key, file_name, sum(self) AS self, sum(total) AS total
      FROM function_costs GROUP BY benchmark, month, run_uid, metric, unit, key, file_name) AS c
JOIN runs r ON r.uid = c.run_uid
LEFT JOIN findings f ON f.run_uid = c.run_uid AND f.metric = c.metric AND f.scope = 'function' AND f.subject = c.key
                    AND f.file_name IS NOT DISTINCT FROM c.file_name;
