-- The second half of a merge: the stacks, and the runs' own rows, with the ids that merge_shared.sql and merge_nodes.c
-- have found. An id that they have not found is NULL, which the tables refuse.

-- Stacks match by node and lines, once each item of the lines is written for our nodes' call lines and our paths.
-- The items meet their frames by sorting, as taking them off the text one by one would be quadratic in depth.
UPDATE stack_ids SET (node_id, lines) = (
  SELECT our_node(k.node_id),
         iif(k.lines IS NULL OR NOT (instr(k.lines, '@') OR is_shifted(k.node_id)), k.lines,
         (WITH RECURSIVE up(id, position, their_usual, our_usual) AS (
            SELECT k.node_id, 0, NULL, NULL
            UNION ALL
            SELECT o.parent_id, position + 1, coalesce(o.call_line, '-') || '', coalesce(m.call_line, '-') || ''
            FROM up CROSS JOIN other.nodes o ON o.id = up.id
            CROSS JOIN main.nodes m ON m.id = our_node(o.id)
            WHERE o.parent_id < o.id)
          SELECT rtrim(group_concat(
                   CASE WHEN item = our_usual THEN ''
                        WHEN instr(item, '@') THEN substr(item, 1, instr(item, '@'))
                          || (SELECT ours FROM path_ids WHERE path_ids.theirs = substr(item, instr(item, '@') + 1))
                        ELSE item END, ','), ',')
          FROM (SELECT coalesce(max(written), max(their_usual)) AS item, max(our_usual) AS our_usual
                FROM (SELECT position, NULL AS written, their_usual, our_usual FROM up
                      UNION ALL
                      SELECT key, value, NULL, NULL FROM json_each('["' || replace(k.lines, ',', '","') || '"]')
                      WHERE value <> '')
                GROUP BY position ORDER BY position)))
  FROM other.stacks k WHERE k.id = stack_ids.theirs);
INSERT INTO main.stacks (node_id, lines)
SELECT node_id, lines FROM stack_ids
EXCEPT SELECT node_id, lines FROM main.stacks WHERE node_id IN (SELECT node_id FROM stack_ids);
-- A node can have any number of stacks, so they are paired by sorting, not by a search for each.
REPLACE INTO stack_ids (theirs, ours)
SELECT max(theirs), min(ours)
FROM (SELECT theirs, NULL AS ours, node_id, lines FROM stack_ids
      UNION ALL
      SELECT NULL, id, node_id, lines FROM main.stacks WHERE node_id IN (SELECT node_id FROM stack_ids))
GROUP BY node_id, lines HAVING max(theirs) NOT NULL;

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
SELECT r.ours, id, parent_id, position, our_node(node_id)
FROM run_ids r CROSS JOIN other.cnodes ON run_id = r.theirs;

INSERT INTO main.cnode_costs
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), cnode_id, self, total
FROM run_ids r CROSS JOIN other.cnode_costs ON run_id = r.theirs;

INSERT INTO main.samples
SELECT r.ours, (SELECT ours FROM metric_ids WHERE theirs = metric_id), iif(stack_id = 0, 0, (SELECT ours FROM stack_ids WHERE theirs = stack_id)),
       position, value, thread_id, (SELECT ours FROM label_ids WHERE theirs = label_set_id), time, cnode_id
FROM run_ids r CROSS JOIN other.samples ON run_id = r.theirs;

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
DROP TABLE temp.stack_ids;
DROP TABLE temp.label_ids;
DROP TABLE temp.path_ids;
DROP TABLE temp.places;
