-- The measurements behind the results of :run.
SELECT :run, case_name, package, metric, unit, repetition, value, iterations FROM main.result_values WHERE run_id = :run;
