-- The functions' costs in one run.
CREATE TEMP VIEW scope_sums AS
SELECT function_id, self * factor AS self, c.total * factor AS total,
       coalesce(total_min, c.total) * factor AS total_min, total_kind AS kind, calls * share AS calls
FROM scope_runs CROSS JOIN function_costs c USING (run_id, metric_id);
