-- Marks the members of the scope's cycles, which are drawn for the new side only.
UPDATE graph_functions
SET cycle = c.cycle, cycle_total = c.cycle_total, cycle_total_kind = c.cycle_total_kind
FROM scope_cycles c WHERE NOT :is_base AND c.function_id = graph_functions.function_id;

-- In a profile that is a graph, a recursive call's cost counts the same work at every turn.
UPDATE graph_calls SET cost = NULL
WHERE :is_graph AND is_base = :is_base
  AND (caller_id = callee_id OR (SELECT cycle FROM scope_cycles WHERE function_id = caller_id)
                                = (SELECT cycle FROM scope_cycles WHERE function_id = callee_id));
