-- The members of each cycle, dearest first.
SELECT cycle, function, cycle_total, cycle_total_kind, file, module, self, total, total_min, total_kind, calls,
       count(*) OVER (PARTITION BY cycle) AS members, function_id
FROM scope_flat CROSS JOIN scope_cycles USING (function_id)
ORDER BY cycle, total DESC, self DESC, function, file;
