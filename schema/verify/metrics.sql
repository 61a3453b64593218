-- Each stored metric of the runs in :runs, or else of all runs.
SELECT r.id AS run, rm.metric_id AS metric, m.name AS name,
       r.shape = 'stacks' AS has_tree,
       -- Mercury's edges are the profile's own, since its stacks leave the recursive calls out.
       r.shape = 'stacks' AND rm.has_totals AND r.format <> 'mercury' AS has_tree_edges
FROM runs r
CROSS JOIN run_metrics rm ON rm.run_id = r.id AND rm.stored_id = rm.metric_id
CROSS JOIN metrics m ON m.id = rm.metric_id
WHERE r.shape <> 'results' AND (:runs IS NULL OR r.id IN (SELECT value FROM json_each(:runs)));
