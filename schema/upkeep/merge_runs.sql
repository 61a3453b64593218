-- The second half of a merge: the runs' own rows, with the ids that merge_shared.sql has found. An id that it
-- has not found is NULL, which the tables refuse.
INSERT INTO main.runs (id, name, benchmark, commit_id, taken_at, format, shape, is_ordered, iterations, is_accepted, checksum, options, uid)
SELECT r.ours, name, benchmark, commit_id, taken_at, format, shape, is_ordered, iterations, is_accepted, checksum, options, uid
FROM run_ids r CROSS JOIN other.runs o ON o.id = r.theirs;

INSERT INTO main.run_tags SELECT r.ours, key, value FROM run_ids r CROSS JOIN other.run_tags ON run_id = r.theirs;

INSERT INTO main.run_facts SELECT r.ours, kind, key, value FROM run_ids r CROSS JOIN other.run_facts ON run_id = r.theirs;

INSERT INTO main.threads SELECT r.ours, id, label, name, number FROM run_ids r CROSS JOIN other.threads ON run_id = r.theirs;

INSERT INTO main.sources
SELECT r.ours, part, piece, name, size, checksum, is_packed, data FROM run_ids r CROSS JOIN other.sources ON run_id = r.theirs;

INSERT INTO main.run_metrics
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), total, kind, is_default, position, is_memory, has_totals,
       counts_calls, period, (SELECT ours FROM metric_ids WHERE theirs = stored_id), factor
FROM run_ids r CROSS JOIN other.run_metrics ON run_id = r.theirs;

INSERT INTO main.run_modules SELECT r.ours, first_seen, path FROM run_ids r CROSS JOIN other.run_modules ON run_id = r.theirs;

INSERT INTO main.run_functions
SELECT run_id, function_id, (SELECT id FROM main.paths WHERE path = file), (SELECT id FROM main.paths WHERE path = module), line
FROM places ORDER BY 1, 2;

INSERT INTO main.cnodes
SELECT r.ours, id, parent_id, position, (SELECT ours FROM node_ids WHERE theirs = node_id)
FROM run_ids r CROSS JOIN other.cnodes ON run_id = r.theirs;

INSERT INTO main.cnode_costs
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), cnode_id, self, total
FROM run_ids r CROSS JOIN other.cnode_costs ON run_id = r.theirs;

INSERT INTO main.samples
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), iif(stack_id = 0, 0, (SELECT ours FROM stack_ids WHERE theirs = stack_id)),
       position, value, thread_id, (SELECT ours FROM label_ids WHERE theirs = label_set_id), time, cnode_id
FROM run_ids r CROSS JOIN other.samples ON run_id = r.theirs;

-- A chain falls into the parts whose ids still follow one another here.
INSERT INTO main.chain_costs
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), max(n.ours), count(*) - 1,
       iif(max(n.theirs) = last_id, self, self - self), total, calls * (max(n.theirs) = last_id)
FROM run_ids r CROSS JOIN other.chain_costs ON run_id = r.theirs
LEFT JOIN node_ids n ON n.theirs BETWEEN last_id - above AND last_id
GROUP BY r.theirs, metric_id, last_id, n.ours - n.theirs, n.ours | 15;

INSERT INTO main.function_costs
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), (SELECT ours FROM function_ids WHERE theirs = function_id),
       self, total, total_min, total_kind, calls
FROM run_ids r CROSS JOIN other.function_costs ON run_id = r.theirs;

INSERT INTO main.calls
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), (SELECT ours FROM function_ids WHERE theirs = caller_id),
       (SELECT ours FROM function_ids WHERE theirs = callee_id), line, iif(file_id = 0, 0, (SELECT ours FROM path_ids WHERE theirs = file_id)),
       calls, cost
FROM run_ids r CROSS JOIN other.calls ON run_id = r.theirs;

INSERT INTO main.run_cases
SELECT r.ours, (SELECT ours FROM case_ids WHERE theirs = case_id), position, outcome, message
FROM run_ids r CROSS JOIN other.run_cases ON run_id = r.theirs;

INSERT INTO main.case_metrics
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), is_rate, is_primary
FROM run_ids r CROSS JOIN other.case_metrics ON run_id = r.theirs;

INSERT INTO main.case_values
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), (SELECT ours FROM case_ids WHERE theirs = case_id),
       value, repetitions
FROM run_ids r CROSS JOIN other.case_values ON run_id = r.theirs;

INSERT INTO main.repetitions
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), (SELECT ours FROM case_ids WHERE theirs = case_id),
       position, value, iterations
FROM run_ids r CROSS JOIN other.repetitions ON run_id = r.theirs;

DROP TABLE temp.run_ids;
DROP TABLE temp.case_ids;
DROP TABLE temp.metric_ids;
DROP TABLE temp.function_ids;
DROP TABLE temp.node_ids;
DROP TABLE temp.stack_ids;
DROP TABLE temp.label_ids;
DROP TABLE temp.path_ids;
DROP TABLE temp.places;
DROP TABLE temp.first_new;
DROP TABLE temp.shifted_nodes;
