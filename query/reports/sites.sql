-- The calls from and to :functions. With :from_frames their lines are those of scope_frames; otherwise they are
-- the edges' own. In a graph, a call within a cycle `recurs`: its cost can count the same work at every turn.
DROP TABLE IF EXISTS temp.sites;
CREATE TEMP TABLE sites AS
WITH wanted(id) AS MATERIALIZED (SELECT value FROM json_each(:functions))
SELECT caller_id, callee_id,
       coalesce((SELECT path FROM paths WHERE id = file_id),
                (SELECT file FROM scope_names WHERE function_id = caller_id)) AS file,
       nullif(line, 0) AS line, calls, cost,
       :is_graph AND (caller_id = callee_id OR (SELECT cycle FROM scope_cycles WHERE function_id = caller_id)
                                             = (SELECT cycle FROM scope_cycles WHERE function_id = callee_id)) IS TRUE AS recurs
FROM scope_edges WHERE NOT :from_frames AND (+caller_id IN wanted OR +callee_id IN wanted);
