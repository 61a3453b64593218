-- What `top` ranks: each grouping defines this view, in which `id` is the same in every metric.
CREATE TEMP VIEW scope_groups AS
SELECT function_id AS id, function AS name, file, module, line, self, total, total_min, total_kind, calls,
       (SELECT cycle FROM scope_cycles c WHERE c.function_id = f.function_id) AS cycle, function_id
FROM scope_flat f;
