-- From here on, the scope is the tree that rebuild_tree made last. :is_estimate if its paths are not as measured.
DROP VIEW scope_tree;
DROP VIEW scope_sums;
DROP VIEW scope_edges;
DROP VIEW scope_samples;
DROP TABLE IF EXISTS temp.scope_kind;

CREATE TEMP TABLE scope_kind AS SELECT iif(min(has_totals), iif(:is_estimate, 2, 0), 3) AS kind, iif(min(share) = max(share), share, avg(share)) AS share
FROM scope_runs;

CREATE TEMP VIEW scope_tree AS SELECT * FROM rebuilt_tree;

CREATE TEMP VIEW scope_sums AS
SELECT function_id, self, iif(kind < 3, total, NULL) AS total, iif(kind < 3, total, NULL) AS total_min, kind,
       calls * share AS calls
FROM rebuilt_functions CROSS JOIN scope_kind;

CREATE TEMP VIEW scope_edges AS
SELECT caller.function_id AS caller_id, callee.function_id AS callee_id, 0 AS line, 0 AS file_id,
       callee.calls * (SELECT share FROM scope_kind) AS calls,
       iif((SELECT kind FROM scope_kind) < 3, iif(callee.first_edge, callee.total, 0), NULL) AS cost
FROM rebuilt_tree callee CROSS JOIN rebuilt_tree caller ON caller.id = callee.parent_id;

CREATE TEMP VIEW scope_samples AS
SELECT run_id, position, stack_id, rebuilt_node(node_id) AS node_id, value, thread_id, label_set_id, time
FROM stored_samples
WHERE iif(stack_id = 0, EXISTS (SELECT 1 FROM scope_stackless), rebuilt_node(stored_samples.node_id) IS NOT NULL);
