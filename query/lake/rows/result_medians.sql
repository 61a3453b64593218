-- The results of :run.
SELECT :run, case_name, package, metric, unit, value, repetitions, outcome, message, higher_is_better, position
FROM main.result_medians WHERE run_id = :run;
