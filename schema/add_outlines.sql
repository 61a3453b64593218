-- Outlines the runs from :first_run to :last_run, or all, that have no outline yet.
INSERT OR IGNORE INTO main.run_outlines
SELECT r.run_id, r.stored_id,
       (SELECT outline_of(function_id, self, total, calls, r.total * 1.0 / r.factor, kind = 'counted') FROM main.function_costs
        WHERE (run_id, metric_id) = (r.run_id, r.stored_id))
FROM main.runs CROSS JOIN main.run_metrics r ON r.run_id = id AND is_default
WHERE id BETWEEN coalesce(:first_run, 0) AND coalesce(:last_run, 9e18) AND shape <> 'results'
  AND id NOT IN (SELECT run_id FROM main.run_outlines);
