-- The flat profile of :run. Its functions' names are in functions.sql.
SELECT :run, metric, unit, function_id, file, module, self, total, iif(total_kind = 'range', total_min, NULL), total_kind, calls
FROM main.flat_profile WHERE run_id = :run;
