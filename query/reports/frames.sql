-- The call sites in the scope's stacks, with their lines. `callee_id` is NULL for a leaf. `value` counts a stack
-- once for each site, and `line_value` once for each line. :functions, unless it is NULL, keeps only their sites and
-- those that call them, in the stacks that have lines.
DROP TABLE IF EXISTS temp.scope_frames;
CREATE TEMP TABLE scope_frames AS
WITH
wanted(id) AS MATERIALIZED (SELECT value FROM json_each(:functions)),
sampled AS (
  SELECT run_id, stack_id, sum(value) AS value,
         iif(:is_rebuilt, (SELECT level FROM scope_tree WHERE id = node_id), NULL) AS last_level
  FROM scope_samples
  WHERE stack_id <> 0 AND (:functions IS NULL OR (SELECT lines IS NOT NULL FROM stacks WHERE id = stack_id))
  GROUP BY run_id, stack_id),
sites AS MATERIALIZED (
  SELECT value ->> 0 AS run_id, value ->> 1 AS function_id, value ->> 2 AS callee_id, value ->> 3 AS path_id,
         value ->> 4 AS line, value ->> 5 AS value, value ->> 6 AS line_value
  FROM json_each((SELECT frame_costs(run_id, k.node_id, k.lines, value, last_level, :only_leaves)
                  FROM sampled CROSS JOIN stacks k ON k.id = stack_id))
  WHERE :functions IS NULL OR value ->> 1 IN wanted OR value ->> 2 IN wanted)
SELECT function_id, callee_id, coalesce((SELECT path FROM paths WHERE id = path_id), p.file) AS file,
       nullif(sites.line + iif(path_id IS NULL, coalesce(p.line, 0), 0), 0) AS line, value, line_value
FROM sites CROSS JOIN scope_places p USING (run_id, function_id);

DROP VIEW IF EXISTS temp.scope_lines;
CREATE TEMP VIEW scope_lines AS
SELECT function_id, file, line, sum(iif(callee_id IS NULL, value, 0)) AS self, sum(line_value) AS total
FROM scope_frames GROUP BY function_id, file, line;
