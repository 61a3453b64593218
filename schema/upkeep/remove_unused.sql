-- Removes the shared rows that no run uses. No subquery may give a NULL, or NOT IN would keep every row.
DELETE FROM stacks WHERE id NOT IN (SELECT stack_id FROM samples);

DELETE FROM label_sets WHERE id NOT IN (SELECT label_set_id FROM samples WHERE label_set_id NOT NULL);

-- A run's chain_costs and cnodes hold the ancestors of each node that they hold, and a graph's stacks are roots.
DELETE FROM nodes WHERE id NOT IN (
  SELECT n.id FROM (SELECT last_id, max(above) AS above FROM chain_costs GROUP BY last_id)
  CROSS JOIN nodes n ON n.id BETWEEN last_id - above AND last_id
  UNION ALL SELECT node_id FROM cnodes UNION ALL SELECT node_id FROM stacks);

DELETE FROM functions WHERE id NOT IN (
  SELECT function_id FROM function_costs UNION ALL SELECT function_id FROM nodes
  UNION ALL SELECT function_id FROM run_functions);

DELETE FROM paths WHERE id NOT IN (
  SELECT file_id FROM run_functions WHERE file_id NOT NULL
  UNION ALL SELECT module_id FROM run_functions WHERE module_id NOT NULL
  UNION ALL SELECT file_id FROM calls WHERE file_id <> 0
  UNION ALL SELECT CAST(substr(value, instr(value, '@') + 1) AS INTEGER)
            FROM stacks CROSS JOIN json_each('["' || replace(lines, ',', '","') || '"]')
            WHERE instr(lines, '@') AND instr(value, '@'));

DELETE FROM metrics WHERE id NOT IN (SELECT metric_id FROM run_metrics);
