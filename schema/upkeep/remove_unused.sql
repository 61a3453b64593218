-- Removes the shared rows that no run uses. No subquery may give a NULL, or NOT IN would keep every row.
DELETE FROM stacks WHERE id NOT IN (SELECT stack_id FROM samples);

DELETE FROM label_sets WHERE id NOT IN (SELECT label_set_id FROM samples WHERE label_set_id NOT NULL);

-- A node is in use if a stack or a cnode is at it or below it, so only what lies above an unused leaf is in doubt.
WITH RECURSIVE
doubted(id) AS (
  SELECT id FROM nodes n
  WHERE NOT EXISTS (SELECT 1 FROM nodes WHERE parent_id = n.id) AND NOT EXISTS (SELECT 1 FROM stacks WHERE node_id = n.id)
    AND id NOT IN (SELECT node_id FROM cnodes)
  UNION
  SELECT parent_id FROM doubted CROSS JOIN nodes USING (id) WHERE parent_id NOT NULL),
used(id) AS (
  SELECT id FROM doubted d
  WHERE EXISTS (SELECT 1 FROM stacks WHERE node_id = d.id) OR id IN (SELECT node_id FROM cnodes)
  UNION
  SELECT d.id FROM doubted d CROSS JOIN nodes child ON child.parent_id = d.id WHERE child.id NOT IN doubted
  UNION
  SELECT parent_id FROM used CROSS JOIN nodes USING (id) WHERE parent_id NOT NULL)
DELETE FROM nodes WHERE id IN (SELECT id FROM doubted EXCEPT SELECT id FROM used);

-- A function with no node may still be a graph's caller or callee. For a few such, a search in each run is
-- quicker than reading all the runs' costs.
WITH doubted(id) AS MATERIALIZED (
  SELECT id FROM functions EXCEPT SELECT function_id FROM nodes EXCEPT SELECT function_id FROM run_functions)
DELETE FROM functions WHERE id IN (
  SELECT id FROM doubted d
  WHERE iif((SELECT count(*) FROM doubted) <= 200,
            NOT EXISTS (SELECT 1 FROM run_metrics r CROSS JOIN function_costs c
                        ON (c.run_id, c.metric_id, c.function_id) = (r.run_id, r.metric_id, d.id)),
            id NOT IN (SELECT function_id FROM function_costs)));

DELETE FROM paths WHERE id NOT IN (
  SELECT file_id FROM run_functions WHERE file_id NOT NULL
  UNION ALL SELECT module_id FROM run_functions WHERE module_id NOT NULL
  UNION ALL SELECT file_id FROM calls WHERE file_id <> 0
  UNION ALL SELECT CAST(substr(value, instr(value, '@') + 1) AS INTEGER)
            FROM stacks CROSS JOIN json_each('["' || replace(lines, ',', '","') || '"]')
            WHERE instr(lines, '@') AND instr(value, '@'));

DELETE FROM cases WHERE id NOT IN (SELECT case_id FROM run_cases);

DELETE FROM metrics WHERE id NOT IN (SELECT metric_id FROM run_metrics);
