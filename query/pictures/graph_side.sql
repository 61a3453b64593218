-- Keeps the scope as one side of a call graph.
INSERT INTO graph_functions
SELECT :is_base, function_id, function_id, function, key, file_name,
       self, total, total_min, total_kind, calls, NULL, NULL, NULL
FROM scope_flat;

INSERT INTO graph_calls
SELECT :is_base, caller_id, callee_id, sum(calls), sum(cost)
FROM scope_edges GROUP BY caller_id, callee_id;
