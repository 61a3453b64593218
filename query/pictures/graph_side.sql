-- Keeps the scope as one side of a call graph, with its costs multiplied by :weight.
INSERT INTO graph_functions
SELECT :is_base, function_id, function_id, function, key, file_name,
       self * :weight, total * :weight, total_min * :weight, total_kind, calls * :weight, NULL, NULL, NULL
FROM scope_flat;

INSERT INTO graph_calls
SELECT :is_base, caller_id, callee_id, sum(calls) * :weight, sum(cost) * :weight
FROM scope_edges GROUP BY caller_id, callee_id;
