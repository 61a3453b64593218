-- The start of every scope: no runs are chosen yet.
DROP TABLE IF EXISTS temp.scope_runs;
DROP TABLE IF EXISTS temp.scope_costs;
DROP TABLE IF EXISTS temp.scope_stackless;
DROP TABLE IF EXISTS temp.kept_samples;
DROP VIEW IF EXISTS temp.scope_names;
DROP VIEW IF EXISTS temp.scope_sums;
DROP VIEW IF EXISTS temp.scope_flat;
DROP VIEW IF EXISTS temp.scope_edges;
DROP VIEW IF EXISTS temp.scope_tree;
DROP VIEW IF EXISTS temp.scope_samples;
DROP VIEW IF EXISTS temp.stored_samples;

CREATE TEMP TABLE scope_runs ( -- Each run, the metric whose rows hold its costs, and what to multiply them by.
  run_id INTEGER PRIMARY KEY, metric_id INTEGER, factor, total, has_totals, is_latest,
  share); -- the part of the factor that holds for calls too

-- Files and lines are as the latest run has them, also where it has none: a row of run_functions gives '' or 0 then.
CREATE TEMP VIEW scope_names AS
SELECT f.id AS function_id, f.name AS function, f.key,
       nullif(coalesce((SELECT coalesce(path, '') FROM run_functions LEFT JOIN paths ON paths.id = file_id
                        WHERE (run_id, function_id) = ((SELECT run_id FROM scope_runs WHERE is_latest), f.id)), f.file), '') AS file,
       nullif(coalesce((SELECT coalesce(path, '') FROM run_functions LEFT JOIN paths ON paths.id = module_id
                        WHERE (run_id, function_id) = ((SELECT run_id FROM scope_runs WHERE is_latest), f.id)),
                       (SELECT path FROM run_modules
                        WHERE (run_id, first_seen) = ((SELECT run_id FROM scope_runs WHERE is_latest), f.module)), f.module), '') AS module,
       nullif(coalesce((SELECT coalesce(line, 0) FROM run_functions
                        WHERE (run_id, function_id) = ((SELECT run_id FROM scope_runs WHERE is_latest), f.id)), f.line), 0) AS line,
       f.file_name
FROM functions f;

CREATE TEMP VIEW scope_flat AS
SELECT function_id, coalesce(function, '<Other>') AS function, coalesce(key, '<Other>') AS key,
       file, module, line, file_name, self, total, total_min,
       CASE kind WHEN 0 THEN 'exact' WHEN 1 THEN 'range' WHEN 2 THEN 'estimate' ELSE 'none' END AS total_kind, calls
FROM scope_sums LEFT JOIN scope_names USING (function_id);

CREATE TEMP VIEW scope_edges AS
SELECT caller_id, callee_id, line, file_id, calls * share AS calls, cost * factor AS cost
FROM scope_runs CROSS JOIN calls USING (run_id, metric_id);
