-- The metrics of the runs of :round.
SELECT p.id, position, name, unit, total, kind, is_default, has_totals
FROM planned_runs p CROSS JOIN main.run_metrics ON run_id = p.id CROSS JOIN main.metrics m ON m.id = metric_id WHERE round = :round;
