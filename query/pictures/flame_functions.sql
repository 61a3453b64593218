-- The functions that have a frame, or a self cost of at least :least; with :all, every function.
SELECT function_id, function, key, file, module, self, total,
       coalesce((SELECT leader_id FROM series_aliases a WHERE :has_base AND (series, a.function_id) = (1, f.function_id)), function_id)
FROM scope_flat f
WHERE function_id IN (SELECT function_id FROM scope_sums
                      WHERE :all OR abs(self * 1.0) >= :least OR function_id IN (SELECT function_id FROM flame_nodes))
ORDER BY function_id;
