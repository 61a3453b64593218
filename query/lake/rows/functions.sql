-- The functions of the runs whose figures are written in :round.
WITH written AS (SELECT id AS run FROM planned_runs WHERE round = :round AND is_new)
SELECT id, identity, name, key, file, file_name, module FROM main.functions
WHERE id IN (SELECT function_id FROM written CROSS JOIN main.function_costs ON run_id = run
             UNION ALL SELECT caller_id FROM written CROSS JOIN main.calls ON run_id = run
             UNION ALL SELECT callee_id FROM written CROSS JOIN main.calls ON run_id = run);
