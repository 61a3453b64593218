-- The measurements behind the results of :run.
SELECT :run, case_name, package, metric, unit, position, value, iterations FROM main.result_repetitions WHERE run_id = :run;
