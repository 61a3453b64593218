-- The checks of the warehouse as a whole. Each gives rows of run, check, problem and count.
-- The references of the largest tables are checked as their rows are read, in tree.c and costs.c.
-- A table that a user has added is not ours to judge.
SELECT NULL, 'references', format('a row of %s refers to a missing row of %s', "table", parent), count(*)
FROM sqlite_schema t CROSS JOIN pragma_foreign_key_check(t.name)
WHERE t.type = 'table' AND t.name IN (
  'run_tags', 'run_facts', 'run_metrics', 'run_modules', 'run_functions', 'run_outlines', 'threads', 'cnodes', 'cnode_costs',
  'sources', 'run_cases', 'case_metrics', 'case_values', 'repetitions')
GROUP BY "table", parent;

SELECT run_id, 'references', 'costs are stored for a metric that the run lacks', count(*)
FROM (SELECT DISTINCT run_id, metric_id FROM samples UNION SELECT DISTINCT run_id, metric_id FROM chain_costs
      UNION SELECT DISTINCT run_id, metric_id FROM function_costs UNION SELECT DISTINCT run_id, metric_id FROM calls
      UNION SELECT DISTINCT run_id, metric_id FROM cnode_costs UNION SELECT run_id, stored_id FROM run_metrics) c
WHERE NOT EXISTS (SELECT 1 FROM run_metrics r
                  WHERE (r.run_id, r.metric_id, r.stored_id, r.factor) = (c.run_id, c.metric_id, c.metric_id, 1))
GROUP BY run_id;

SELECT NULL, 'references', 'a stack''s lines do not fit its frames, or are in a file that is missing', count(*)
FROM stacks k CROSS JOIN nodes n ON n.id = k.node_id
WHERE CASE WHEN lines GLOB '*[^-0-9@,]*' OR length(lines) - length(replace(lines, ',', '')) > n.level THEN 1
           WHEN instr(lines, '@') THEN EXISTS (
             SELECT 1 FROM json_each('["' || replace(lines, ',', '","') || '"]')
             WHERE instr(value, '@') AND NOT EXISTS (SELECT 1 FROM paths WHERE paths.id = substr(value, instr(value, '@') + 1)))
      END;

SELECT c.run_id, 'tree', 'a cnode does not follow its parent', count(*)
FROM cnodes c
CROSS JOIN nodes n ON n.id = c.node_id
LEFT JOIN cnodes p ON (p.run_id, p.id) = (c.run_id, c.parent_id)
WHERE p.id IS NOT c.parent_id OR p.position >= c.position OR p.node_id IS NOT n.parent_id
GROUP BY c.run_id;

SELECT id, 'runs', 'the run does not have one default metric', 1
FROM runs WHERE (SELECT count(*) FROM run_metrics WHERE run_id = runs.id AND is_default) <> 1;

SELECT id, 'runs', 'the run''s time or shape is malformed', 1
FROM runs
WHERE taken_at IS NOT strftime('%Y-%m-%dT%H:%M:%SZ', taken_at) OR shape NOT IN ('stacks', 'graph', 'results');

SELECT NULL, 'runs', 'the record of an import is malformed', count(*)
FROM run_edits WHERE kind = 'import' AND json_valid(value) IS NOT TRUE;

SELECT run_id, 'costs', 'a case''s result is not the median of its repetitions', count(*)
FROM case_values v
WHERE (SELECT count(*) = v.repetitions AND 2 * sum(p.value < v.value) <= count(*) AND 2 * sum(p.value > v.value) <= count(*)
       FROM repetitions p WHERE (p.run_id, p.metric_id, p.case_id) = (v.run_id, v.metric_id, v.case_id)) IS NOT TRUE
   OR NOT EXISTS (SELECT 1 FROM run_cases WHERE (run_id, case_id, outcome) = (v.run_id, v.case_id, 'ok'))
   OR NOT EXISTS (SELECT 1 FROM case_metrics WHERE (run_id, metric_id) = (v.run_id, v.metric_id))
GROUP BY run_id;
