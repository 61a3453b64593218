-- Planner statistics. Without them the obvious recursive CTE down `nodes` is quadratic. They are fixed: plans
-- then stay the same as the warehouse grows, and no import pays for ANALYZE. Each is the rows of the table, then
-- the rows that share a value of the first one, two... columns of the index. The tables are said to be huge, or
-- SQLite would read a whole one to build a Bloom filter for a question about one run. It reads 32 bits of each.
-- The runs are fewer, so that to go through them costs less than to go through all functions or all costs.
CREATE TEMP TABLE fixed_statistics (tbl, idx, stat);
INSERT INTO fixed_statistics VALUES
  ('runs', 'runs_by_benchmark', '10000000 100 1'),
  ('runs', 'runs_by_time', '10000000 1'),
  ('runs', 'runs_by_name', '10000000 2'),
  ('runs', 'runs_by_checksum', '10000000 1'),
  ('runs', 'runs_by_uid', '10000000 1'),
  ('run_outlines', NULL, '1000000000'),
  ('edit_log', 'edit_log', '1000000000 1'),
  ('edit_log', 'edit_log_by_subject', '1000000000 1000 10 2 1'),
  ('kept_findings', 'kept_findings', '1000000000 1'),
  ('kept_findings', 'kept_findings_by_series', '1000000000 10 10'),
  ('run_edits', 'run_edits', '2000000000 2 1 1'),
  ('gaps', 'gaps', '1000000000 2 1'),
  ('finding_notes', 'finding_notes', '1000000000 1'),
  ('cases', 'sqlite_autoindex_cases_1', '1000000000 1 1'),
  ('run_cases', 'run_cases', '4000000000 100 1'),
  ('case_metrics', 'case_metrics', '2000000000 2 1'),
  ('case_values', 'case_values', '4000000000 200 100 1'),
  ('repetitions', 'repetitions', '4000000000 2000 1000 10 1'),
  ('run_tags', 'run_tags', '2000000000 2 1'),
  ('run_facts', 'run_facts', '4000000000 4 3 1'),
  ('metrics', NULL, '10'),
  ('run_metrics', 'run_metrics', '20000000 2 1'),
  ('functions', 'functions_by_identity', '4000000000 1'),
  ('functions', 'functions_by_key', '4000000000 1'),
  ('functions', 'functions_by_name', '4000000000 1'),
  ('paths', 'sqlite_autoindex_paths_1', '2000000000 1'),
  ('run_modules', 'run_modules', '2000000000 2 1'),
  ('run_functions', 'run_functions', '4000000000 500 1'),
  ('nodes', 'nodes_by_parent', '4000000000 2 1'),
  ('stacks', 'stacks_by_node', '4000000000 2'),
  ('threads', 'threads', '4000000000 10 1'),
  ('label_sets', 'sqlite_autoindex_label_sets_1', '1000000000 1'),
  ('samples', 'samples', '4000000000 10000 5000 2 1'),
  ('chain_costs', 'chain_costs', '4000000000 20000 10000 1'),
  ('function_costs', 'function_costs', '4000000000 2000 1000 1'),
  ('function_costs', 'function_costs_with_ranges', '1000000 10'),
  ('calls', 'calls', '4000000000 6000 3000 3 1 1 1'),
  ('cnodes', 'cnodes', '4000000000 1000 1'),
  ('cnodes', 'cnodes_by_parent', '4000000000 1000 2'),
  ('cnode_costs', 'cnode_costs', '4000000000 4000 1000 1'),
  ('sources', 'sqlite_autoindex_sources_1', '1000000000 1 1 1');

-- What a user's ANALYZE has found is kept for the user's own tables. The seal shows whether one has run since.
DROP TABLE IF EXISTS main.sqlite_stat4;
ANALYZE main.sqlite_schema;
DELETE FROM main.sqlite_stat1 WHERE tbl IN (SELECT tbl FROM fixed_statistics) OR tbl = 'seal of profdb';
INSERT INTO main.sqlite_stat1 SELECT * FROM fixed_statistics;
INSERT INTO main.sqlite_stat1 SELECT 'seal of profdb', NULL, uid_of(group_concat(tbl || stat)) FROM main.sqlite_stat1;
DROP TABLE fixed_statistics;
ANALYZE main.sqlite_schema;
