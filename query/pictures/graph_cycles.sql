-- Marks the members of the scope's cycles on the new side.
UPDATE graph_functions SET cycle = c.cycle, cycle_total = c.cycle_total * :weight, cycle_total_kind = c.cycle_total_kind
FROM scope_cycles c WHERE NOT is_base AND c.function_id = graph_functions.function_id;
