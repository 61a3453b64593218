-- The edges of :run, if they say more than its stacks do.
SELECT :run, metric, unit, caller_id, callee_id, calls, cost FROM main.call_edges
WHERE run_id = :run
LIMIT iif((SELECT shape = 'graph' FROM main.runs WHERE id = :run)
          OR EXISTS (SELECT 1 FROM main.calls WHERE run_id = :run AND (calls NOT NULL OR cost IS NULL OR line)), -1, 0);
