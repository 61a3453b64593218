-- For DuckDB: the lake's tables, from the CSV that rows/*.sql give. Each macro has the rows of one file.
CREATE TABLE own_runs AS FROM staged('runs', {
  'file_name': 'VARCHAR', 'run': 'BIGINT', 'uid': 'VARCHAR', 'name': 'VARCHAR', 'commit_id': 'VARCHAR', 'taken_at': 'VARCHAR',
  'format': 'VARCHAR', 'shape': 'VARCHAR', 'iterations': 'DOUBLE', 'is_accepted': 'BOOLEAN', 'is_removed': 'BOOLEAN',
  'batch': 'VARCHAR', 'figures': 'VARCHAR', 'digest': 'VARCHAR', 'edited_at': 'VARCHAR', 'published_at': 'VARCHAR'});

CREATE VIEW batches AS SELECT run, uid AS run_uid, batch FROM own_runs;

CREATE TABLE own_functions AS FROM staged('functions', {
  'number': 'BIGINT', 'id': 'BIGINT', 'name': 'VARCHAR', 'key': 'VARCHAR', 'file': 'VARCHAR', 'file_name': 'VARCHAR',
  'module': 'VARCHAR'});

-- A path's id is the first half of the MD5 of its functions' ids, root first, in decimal with commas between. Every
-- engine has that hash, so its views can give the same ids to the paths that are no stacks.
CREATE TABLE own_stacks AS
SELECT node, ('0x' || left(md5(array_to_string(frames, ',')), 16))::UBIGINT::BIT::BIGINT AS id, frames
FROM (SELECT node, list_reverse(string_split(leaf_first, ',')::BIGINT[]) AS frames
      FROM staged('stacks', {'node': 'BIGINT', 'leaf_first': 'VARCHAR'}));

CREATE TABLE new_functions AS SELECT * EXCLUDE (number) FROM own_functions ANTI JOIN lake_functions USING (id);
CREATE TABLE new_stacks AS SELECT id, frames FROM own_stacks ANTI JOIN lake_stacks USING (id);

CREATE MACRO functions(wanted) AS TABLE FROM new_functions WHERE wanted <> 'empty' ORDER BY module, file, name;
CREATE MACRO stacks(wanted) AS TABLE FROM new_stacks WHERE wanted <> 'empty' ORDER BY frames;

CREATE TABLE own_samples AS
SELECT run_uid, metric, unit, id AS stack_id, thread, labels, value, batch
FROM staged('samples', {'run': 'BIGINT', 'metric': 'VARCHAR', 'unit': 'VARCHAR', 'node': 'BIGINT', 'thread': 'VARCHAR',
                        'labels': 'VARCHAR', 'value': 'DOUBLE'})
JOIN batches USING (run) LEFT JOIN own_stacks USING (node) ORDER BY batch;

CREATE MACRO samples(wanted) AS TABLE
FROM own_samples WHERE batch = wanted ORDER BY stack_id, run_uid, metric, unit, thread, labels;

CREATE TABLE own_flat_profile AS
SELECT run_uid, metric, unit, f.id AS function_id, f.name AS function, f.key, p.file, p.module, self, total, total_min,
       total_kind, calls, batch
FROM staged('flat_profile', {'run': 'BIGINT', 'metric': 'VARCHAR', 'unit': 'VARCHAR', 'number': 'BIGINT', 'file': 'VARCHAR',
                             'module': 'VARCHAR', 'self': 'DOUBLE', 'total': 'DOUBLE', 'total_min': 'DOUBLE',
                             'total_kind': 'VARCHAR', 'calls': 'BIGINT'}) p
JOIN batches USING (run) JOIN own_functions f USING (number) ORDER BY batch;

CREATE MACRO flat_profile(wanted) AS TABLE
FROM own_flat_profile WHERE batch = wanted ORDER BY function, function_id, metric, unit, run_uid;

CREATE TABLE own_call_edges AS
SELECT run_uid, metric, unit, a.name AS caller, b.name AS callee, calls, cost, a.id AS caller_id, b.id AS callee_id, batch
FROM staged('call_edges', {'run': 'BIGINT', 'metric': 'VARCHAR', 'unit': 'VARCHAR', 'from_number': 'BIGINT',
                           'to_number': 'BIGINT', 'calls': 'BIGINT', 'cost': 'DOUBLE'})
JOIN batches USING (run) JOIN own_functions a ON a.number = from_number JOIN own_functions b ON b.number = to_number
ORDER BY batch;

CREATE MACRO call_edges(wanted) AS TABLE
FROM own_call_edges WHERE batch = wanted ORDER BY caller, caller_id, callee, callee_id, metric, unit, run_uid;

CREATE TABLE own_result_medians AS
SELECT uid AS run_uid, v.* EXCLUDE (run), name, commit_id, taken_at, batch
FROM staged('result_medians', {'run': 'BIGINT', 'case_name': 'VARCHAR', 'package': 'VARCHAR', 'metric': 'VARCHAR', 'unit': 'VARCHAR',
                              'value': 'DOUBLE', 'repetitions': 'BIGINT', 'outcome': 'VARCHAR', 'message': 'VARCHAR',
                              'higher_is_better': 'BOOLEAN', 'position': 'BIGINT'}) v
JOIN own_runs USING (run) ORDER BY batch;

CREATE MACRO result_medians(wanted) AS TABLE
FROM own_result_medians WHERE batch = wanted ORDER BY case_name, package, metric, unit, taken_at, run_uid;

CREATE TABLE own_result_values AS
SELECT uid AS run_uid, p.* EXCLUDE (run), name, commit_id, taken_at, batch
FROM staged('result_values', {'run': 'BIGINT', 'case_name': 'VARCHAR', 'package': 'VARCHAR', 'metric': 'VARCHAR',
                              'unit': 'VARCHAR', 'repetition': 'BIGINT', 'value': 'DOUBLE', 'iterations': 'BIGINT'}) p
JOIN own_runs USING (run) ORDER BY batch;

CREATE MACRO result_values(wanted) AS TABLE
FROM own_result_values WHERE batch = wanted ORDER BY case_name, package, metric, unit, taken_at, run_uid, repetition;

CREATE TABLE described_runs AS
SELECT file_name, uid, name, commit_id, taken_at, format, shape, iterations, is_accepted, coalesce(tags, MAP {}) AS tags,
       metrics, is_removed, batch, figures, digest, edited_at, published_at
FROM own_runs
LEFT JOIN (SELECT run, map(list(key ORDER BY key), list(value ORDER BY key)) AS tags
           FROM staged('tags', {'run': 'BIGINT', 'key': 'VARCHAR', 'value': 'VARCHAR'}) GROUP BY run) USING (run)
LEFT JOIN (SELECT run, list({'metric': metric, 'unit': unit, 'total': total, 'kind': kind, 'is_default': is_default,
                             'has_totals': has_totals} ORDER BY place) AS metrics
           FROM staged('metrics', {'run': 'BIGINT', 'place': 'BIGINT', 'metric': 'VARCHAR', 'unit': 'VARCHAR', 'total': 'DOUBLE',
                                   'kind': 'VARCHAR', 'is_default': 'BOOLEAN', 'has_totals': 'BOOLEAN'})
           GROUP BY run) USING (run);

CREATE MACRO runs(wanted) AS TABLE
SELECT * EXCLUDE (file_name) FROM described_runs WHERE file_name = wanted ORDER BY taken_at, uid;

CREATE TABLE own_findings AS FROM staged('findings', {
  'destination': 'VARCHAR', 'id': 'VARCHAR', 'own_id': 'VARCHAR', 'metric': 'VARCHAR', 'unit': 'VARCHAR', 'runner': 'VARCHAR',
  'scope': 'VARCHAR', 'subject': 'VARCHAR', 'function': 'VARCHAR', 'file': 'VARCHAR', 'file_name': 'VARCHAR', 'case_name': 'VARCHAR',
  'kind': 'VARCHAR', 'shape': 'VARCHAR', 'status': 'VARCHAR', 'base': 'DOUBLE', 'new': 'DOUBLE', 'change': 'DOUBLE',
  'run_uid': 'VARCHAR', 'name': 'VARCHAR', 'taken_at': 'VARCHAR', 'commit_id': 'VARCHAR', 'good_uid': 'VARCHAR',
  'good_commit': 'VARCHAR', 'via': 'VARCHAR', 'note': 'VARCHAR', 'link': 'VARCHAR', 'decided_by': 'VARCHAR',
  'decided_at': 'VARCHAR', 'as_of': 'VARCHAR', 'digest': 'VARCHAR', 'published_at': 'VARCHAR'});

CREATE MACRO findings(wanted) AS TABLE
SELECT * EXCLUDE (destination) FROM own_findings WHERE destination = wanted ORDER BY taken_at, own_id;

-- These two files are named after what they hold, which only this script knows.
SELECT 'functions', printf('%016x', bit_xor(id::BIT::UBIGINT)) FROM new_functions HAVING count(*);
SELECT 'stacks', printf('%016x', bit_xor(id::BIT::UBIGINT)) FROM new_stacks HAVING count(*);
