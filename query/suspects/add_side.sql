-- Keeps the scope as one :side.
INSERT INTO blame_costs
SELECT coalesce(leader_id, f.function_id), :side, f.function_id, key, file, file_name, module, line, self
FROM scope_flat f LEFT JOIN series_aliases a ON (a.series, a.function_id) = (1, f.function_id);

INSERT INTO blame_calls
SELECT coalesce((SELECT leader_id FROM series_aliases WHERE (series, function_id) = (1, caller_id)), caller_id),
       coalesce((SELECT leader_id FROM series_aliases WHERE (series, function_id) = (1, callee_id)), callee_id),
       :side, (SELECT path FROM paths WHERE id = file_id), line, cost, calls
FROM scope_edges;
