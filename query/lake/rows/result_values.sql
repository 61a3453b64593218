-- The results of :run.
SELECT :run, case_name, package, metric, unit, value, repetitions, outcome, message, higher_is_better, position
FROM main.result_values WHERE run_id = :run;
