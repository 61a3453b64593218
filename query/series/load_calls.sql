-- The calls of :run: the stored ones of :metric, or if that is NULL those that have been prepared.
SELECT caller_id, callee_id, cost FROM calls WHERE (run_id, metric_id) = (:run, :metric)
UNION ALL
SELECT caller_id, callee_id, cost FROM series_calls WHERE (series, run_id) = (:series, :run);
