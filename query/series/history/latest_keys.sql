-- The functions of each series' last run, the costliest first.
SELECT key FROM series s CROSS JOIN function_costs ON run_id = last_run CROSS JOIN functions f ON f.id = function_id
ORDER BY total DESC;
