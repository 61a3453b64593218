-- The public views of a lake, for Spark. docs/lake.md explains them. Say where the lake is, and then read this file:
--   spark-sql -d lake=DIR -i spark.sql -i questions.sql

-- A benchmark that is called 007 is no number.
SET spark.sql.sources.partitionColumnTypeInference.enabled = false;

CREATE OR REPLACE TEMPORARY VIEW lake_runs USING parquet OPTIONS (path '${lake}/runs');
CREATE OR REPLACE TEMPORARY VIEW lake_findings USING parquet OPTIONS (path '${lake}/findings');
CREATE OR REPLACE TEMPORARY VIEW lake_samples USING parquet OPTIONS (path '${lake}/samples');
CREATE OR REPLACE TEMPORARY VIEW lake_flat_profile USING parquet OPTIONS (path '${lake}/flat_profile');
CREATE OR REPLACE TEMPORARY VIEW lake_call_edges USING parquet OPTIONS (path '${lake}/call_edges');
CREATE OR REPLACE TEMPORARY VIEW lake_result_medians USING parquet OPTIONS (path '${lake}/result_medians');
CREATE OR REPLACE TEMPORARY VIEW lake_result_values USING parquet OPTIONS (path '${lake}/result_values');
-- Spark lists a table's files as it defines the view. These come last, and so have all that the others refer to.
CREATE OR REPLACE TEMPORARY VIEW lake_stacks USING parquet OPTIONS (path '${lake}/stacks');
CREATE OR REPLACE TEMPORARY VIEW lake_functions USING parquet OPTIONS (path '${lake}/functions');

-- A path's id, from its functions' ids. That of a stack is made in the same way.
CREATE OR REPLACE TEMPORARY FUNCTION path_id(frames ARRAY<BIGINT>) RETURNS BIGINT
RETURN CASE WHEN size(frames) > 0
            THEN CAST(conv(left(md5(array_join(CAST(frames AS ARRAY<STRING>), ',')), 16), 16, -10) AS BIGINT) END;

-- Several publishers may have written one thing. Of a run or a finding, the newest row holds.
CREATE OR REPLACE TEMPORARY VIEW runs AS
SELECT uid, name, benchmark, month, commit_id, taken_at, format, shape, iterations, is_accepted, tags, metrics, batch
FROM (SELECT *, row_number() OVER (PARTITION BY uid ORDER BY published_at DESC, digest DESC, batch DESC) AS age FROM lake_runs)
WHERE age = 1 AND NOT is_removed;

CREATE OR REPLACE TEMPORARY VIEW findings AS
SELECT * EXCEPT (digest, published_at, as_of, age)
FROM (SELECT *, row_number() OVER (PARTITION BY own_id ORDER BY published_at DESC, digest DESC) AS age FROM lake_findings)
WHERE age = 1 AND status <> 'withdrawn';

CREATE OR REPLACE TEMPORARY VIEW functions AS
SELECT id, min(name) AS name, min(key) AS key, min(file) AS file, min(file_name) AS file_name, min(module) AS module
FROM lake_functions GROUP BY id;

CREATE OR REPLACE TEMPORARY VIEW stacks AS SELECT id, any_value(frames) AS frames FROM lake_stacks GROUP BY id;

CREATE OR REPLACE TEMPORARY VIEW run_tags AS SELECT uid AS run_uid, explode(tags) FROM runs;

CREATE OR REPLACE TEMPORARY VIEW run_metrics AS SELECT uid AS run_uid, inline(metrics) FROM runs;

-- A run's figures are those of the batch that its row names.
CREATE OR REPLACE TEMPORARY VIEW sample_values AS
SELECT * EXCEPT (batch) FROM lake_samples t LEFT SEMI JOIN runs r ON r.uid = t.run_uid AND r.batch = t.batch;

CREATE OR REPLACE TEMPORARY VIEW flat_profile AS
SELECT * EXCEPT (batch, total_min), coalesce(total_min, total) AS total_min
FROM lake_flat_profile t LEFT SEMI JOIN runs r ON r.uid = t.run_uid AND r.batch = t.batch;

CREATE OR REPLACE TEMPORARY VIEW published_edges AS
SELECT * EXCEPT (batch) FROM lake_call_edges t LEFT SEMI JOIN runs r ON r.uid = t.run_uid AND r.batch = t.batch;

CREATE OR REPLACE TEMPORARY VIEW result_medians AS
SELECT t.* EXCEPT (batch, name, commit_id, taken_at), r.name, r.commit_id, r.taken_at
FROM lake_result_medians t JOIN runs r ON r.uid = t.run_uid AND r.batch = t.batch;

CREATE OR REPLACE TEMPORARY VIEW result_values AS
SELECT t.* EXCEPT (batch, name, commit_id, taken_at), r.name, r.commit_id, r.taken_at
FROM lake_result_values t JOIN runs r ON r.uid = t.run_uid AND r.batch = t.batch;

CREATE OR REPLACE TEMPORARY VIEW stack_frames AS
SELECT s.id AS stack_id, level, function_id, name AS function
FROM (SELECT id, posexplode(frames) AS (level, function_id) FROM stacks) s JOIN functions f ON f.id = function_id;

CREATE OR REPLACE TEMPORARY VIEW nodes AS
SELECT path_id(frames) AS id, path_id(slice(frames, 1, level)) AS parent_id, function_id, level
FROM (SELECT DISTINCT slice(frames, 1, level + 1) AS frames, level, function_id
      FROM (SELECT frames, posexplode(frames) AS (level, function_id) FROM stacks));

-- The frames of the samples of each run that has stacks. The next two views read only the stacks that are asked for.
CREATE OR REPLACE TEMPORARY VIEW sampled_frames AS
SELECT benchmark, month, run_uid, metric, unit, stack_id, value, frames, posexplode(frames) AS (level, function_id)
FROM (SELECT benchmark, month, run_uid, metric, unit, stack_id, sum(value) AS value FROM sample_values GROUP BY ALL) s
JOIN stacks ON id = stack_id
WHERE run_uid IN (SELECT uid FROM runs WHERE shape = 'stacks');

CREATE OR REPLACE TEMPORARY VIEW call_tree AS
WITH named AS (
  SELECT benchmark, month, run_uid, metric, unit, any_value(value) AS value,
         sort_array(collect_list(struct(level, function_id, name))) AS frames
  FROM sampled_frames JOIN functions ON id = function_id GROUP BY benchmark, month, run_uid, metric, unit, stack_id),
paths AS (
  SELECT benchmark, month, run_uid, metric, unit, level, slice(ids, 1, level + 1) AS frames,
         any_value(slice(names, 1, level + 1)) AS names, sum(if(level + 1 = size(ids), value, 0)) AS self, sum(value) AS total
  FROM (SELECT * EXCEPT (frames), frames.function_id AS ids, frames.name AS names, explode(frames.level) AS level FROM named)
  GROUP BY ALL)
SELECT benchmark, month, run_uid, metric, unit, path_id(frames) AS node_id, path_id(slice(frames, 1, level)) AS parent_id,
       level, names[level] AS function, array_join(transform(names, n -> replace(n, chr(59), ':')), chr(59)) AS path,
       self, if(has_totals, paths.total, NULL) AS total, frames[level] AS function_id
FROM paths JOIN run_metrics USING (run_uid, metric, unit);

-- A profile's own edges are published. Those of other runs follow from their stacks, in which a pair counts once.
CREATE OR REPLACE TEMPORARY VIEW call_edges AS
SELECT benchmark, month, run_uid, metric, unit, caller, callee, calls, cost, caller_id, callee_id FROM published_edges
UNION ALL
SELECT benchmark, month, run_uid, metric, unit, a.name, b.name, NULL, sum(value), caller_id, callee_id
FROM (SELECT DISTINCT benchmark, month, run_uid, metric, unit, stack_id, value, get(frames, level - 1) AS caller_id,
             function_id AS callee_id
      FROM sampled_frames LEFT ANTI JOIN published_edges USING (run_uid) WHERE level > 0)
JOIN functions a ON a.id = caller_id JOIN functions b ON b.id = callee_id
GROUP BY benchmark, month, run_uid, metric, unit, a.name, b.name, caller_id, callee_id;
