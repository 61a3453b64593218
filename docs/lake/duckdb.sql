-- The public views of a lake, for DuckDB. docs/lake.md explains them. Say where the lake is, and then read this file:
--   duckdb -cmd "SET VARIABLE lake = 'DIR'" -cmd '.read duckdb.sql' -cmd '.read questions.sql'

CREATE OR REPLACE TEMP MACRO lake_table(name) AS TABLE
FROM read_parquet(getvariable('lake') || '/' || name || '/*/*/*.parquet', hive_partitioning = true, hive_types_autocast = false);

-- A path's id, from its functions' ids. That of a stack is made in the same way.
CREATE OR REPLACE TEMP MACRO path_id(frames) AS
CASE WHEN len(frames) > 0 THEN ('0x' || left(md5(array_to_string(frames, ',')), 16))::UBIGINT::BIT::BIGINT END;

-- Several publishers may have written one thing. Of a run or a finding, the newest row holds.
CREATE OR REPLACE TEMP VIEW runs AS
SELECT uid, name, benchmark, month, commit_id, taken_at, format, shape, iterations, is_accepted, tags, metrics, batch
FROM (FROM lake_table('runs') QUALIFY row_number() OVER (PARTITION BY uid ORDER BY published_at DESC, digest DESC, batch DESC) = 1)
WHERE NOT is_removed;

CREATE OR REPLACE TEMP VIEW findings AS
SELECT * EXCLUDE (digest, published_at, as_of)
FROM (FROM lake_table('findings') QUALIFY row_number() OVER (PARTITION BY own_id ORDER BY published_at DESC, digest DESC) = 1)
WHERE status <> 'withdrawn';

CREATE OR REPLACE TEMP VIEW functions AS
SELECT id, min(name) AS name, min(key) AS key, min(file) AS file, min(file_name) AS file_name, min(module) AS module
FROM read_parquet(getvariable('lake') || '/functions/*.parquet', hive_partitioning = false) GROUP BY id;

CREATE OR REPLACE TEMP VIEW stacks AS
SELECT id, any_value(frames) AS frames
FROM read_parquet(getvariable('lake') || '/stacks/*.parquet', hive_partitioning = false) GROUP BY id;

CREATE OR REPLACE TEMP VIEW run_tags AS SELECT uid AS run_uid, unnest(map_entries(tags), recursive := true) FROM runs;

CREATE OR REPLACE TEMP VIEW run_metrics AS SELECT uid AS run_uid, unnest(metrics, recursive := true) FROM runs;

-- A run's figures are those of the batch that its row names.
CREATE OR REPLACE TEMP MACRO figures(name) AS TABLE
SELECT t.* EXCLUDE (batch) FROM lake_table(name) t SEMI JOIN runs r ON r.uid = t.run_uid AND r.batch = t.batch;

CREATE OR REPLACE TEMP VIEW sample_values AS FROM figures('samples');

CREATE OR REPLACE TEMP VIEW flat_profile AS SELECT * REPLACE (coalesce(total_min, total) AS total_min) FROM figures('flat_profile');

CREATE OR REPLACE TEMP VIEW result_medians AS
SELECT t.* EXCLUDE (name, commit_id, taken_at), r.name, r.commit_id, r.taken_at FROM figures('result_medians') t JOIN runs r ON uid = run_uid;

CREATE OR REPLACE TEMP VIEW result_values AS
SELECT t.* EXCLUDE (name, commit_id, taken_at), r.name, r.commit_id, r.taken_at FROM figures('result_values') t JOIN runs r ON uid = run_uid;

CREATE OR REPLACE TEMP VIEW stack_frames AS
SELECT stack_id, level, function_id, name AS function
FROM (SELECT id AS stack_id, generate_subscripts(frames, 1) - 1 AS level, unnest(frames) AS function_id FROM stacks)
JOIN functions ON id = function_id;

CREATE OR REPLACE TEMP VIEW nodes AS
SELECT path_id(frames) AS id, path_id(frames[:-2]) AS parent_id, frames[-1] AS function_id, len(frames) - 1 AS level
FROM (SELECT DISTINCT frames[:depth] AS frames FROM (SELECT frames, generate_subscripts(frames, 1) AS depth FROM stacks));

-- The frames of the samples of each run that has stacks. The next two views read only the stacks that are asked for.
CREATE OR REPLACE TEMP VIEW sampled_frames AS
SELECT benchmark, month, run_uid, metric, unit, stack_id, value, frames, generate_subscripts(frames, 1) AS depth,
       unnest(frames) AS function_id
FROM (SELECT benchmark, month, run_uid, metric, unit, stack_id, sum(value) AS value FROM sample_values GROUP BY ALL) s
JOIN stacks ON id = stack_id
WHERE run_uid IN (SELECT uid FROM runs WHERE shape = 'stacks');

CREATE OR REPLACE TEMP VIEW call_tree AS
WITH named AS (
  SELECT benchmark, month, run_uid, metric, unit, any_value(value) AS value, list(function_id ORDER BY depth) AS frames,
         list(name ORDER BY depth) AS names
  FROM sampled_frames JOIN functions ON id = function_id GROUP BY benchmark, month, run_uid, metric, unit, stack_id),
paths AS (
  SELECT benchmark, month, run_uid, metric, unit, frames[:depth] AS frames, any_value(names[:depth]) AS names,
         sum(CASE WHEN depth = len(frames) THEN value ELSE 0 END) AS self, sum(value) AS total
  FROM (SELECT *, generate_subscripts(frames, 1) AS depth FROM named) GROUP BY 1, 2, 3, 4, 5, 6)
SELECT benchmark, month, run_uid, metric, unit, path_id(frames) AS node_id, path_id(frames[:-2]) AS parent_id,
       len(frames) - 1 AS level, names[-1] AS function, array_to_string([replace(n, ';', ':') FOR n IN names], ';') AS path,
       self, CASE WHEN has_totals THEN paths.total END AS total, frames[-1] AS function_id
FROM paths JOIN run_metrics USING (run_uid, metric, unit);

-- A profile's own edges are published. Those of other runs follow from their stacks, in which a pair counts once.
CREATE OR REPLACE TEMP VIEW call_edges AS
SELECT benchmark, month, run_uid, metric, unit, caller, callee, calls, cost, caller_id, callee_id FROM figures('call_edges')
UNION ALL
SELECT benchmark, month, run_uid, metric, unit, a.name, b.name, NULL, sum(value), caller_id, callee_id
FROM (SELECT DISTINCT benchmark, month, run_uid, metric, unit, stack_id, value, frames[depth - 1] AS caller_id,
             function_id AS callee_id
      FROM sampled_frames WHERE depth > 1 AND run_uid NOT IN (SELECT run_uid FROM figures('call_edges')))
JOIN functions a ON a.id = caller_id JOIN functions b ON b.id = callee_id GROUP BY ALL;
