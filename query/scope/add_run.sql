-- Adds :run to the scope. :factor converts the costs of its :metric to the scope's unit.
INSERT INTO scope_runs
SELECT run_id, stored_id, factor * :factor, total * :factor, has_totals, :is_latest, 1
FROM run_metrics WHERE (run_id, metric_id) = (:run, :metric);
