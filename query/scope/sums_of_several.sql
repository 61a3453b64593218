-- The functions' costs in several runs, added up. A total is as uncertain as the least certain of its parts.
CREATE TEMP VIEW scope_sums AS
SELECT function_id, sum(self * factor) AS self,
       iif(max(total_kind) < 3, sum(c.total * factor), NULL) AS total,
       iif(max(total_kind) < 3, sum(coalesce(total_min, c.total) * factor), NULL) AS total_min,
       max(total_kind) AS kind, sum(calls * share) AS calls
FROM scope_runs CROSS JOIN function_costs c USING (run_id, metric_id)
GROUP BY function_id;
