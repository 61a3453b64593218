-- The rows of :metric in :run, in the order in which costs.c takes them. The last column of the first and the
-- fourth says whether the row refers to something that is missing.
SELECT stack_id, value,
       (thread_id NOT NULL AND NOT EXISTS (SELECT 1 FROM threads WHERE (run_id, id) = (:run, s.thread_id)))
       OR (cnode_id NOT NULL AND NOT EXISTS (SELECT 1 FROM cnodes WHERE (run_id, id) = (:run, s.cnode_id)))
       OR (label_set_id NOT NULL AND NOT EXISTS (SELECT 1 FROM label_sets WHERE id = s.label_set_id))
FROM samples s WHERE run_id = :run AND metric_id = :metric;

SELECT last_id, above, self, total FROM chain_costs WHERE run_id = :run AND metric_id = :metric;

SELECT function_id, self, total, total_kind FROM function_costs WHERE run_id = :run AND metric_id = :metric;

SELECT caller_id, callee_id, cost, file_id <> 0 AND NOT EXISTS (SELECT 1 FROM paths WHERE id = file_id)
FROM calls WHERE run_id = :run AND metric_id = :metric;

SELECT total, factor FROM run_metrics WHERE run_id = :run AND stored_id = :metric;

SELECT count(*)
FROM run_metrics r LEFT JOIN run_outlines o USING (run_id)
WHERE (run_id, stored_id) = (:run, :metric) AND is_default AND (o.metric_id, costs) IS NOT (
  :metric, (SELECT outline_of(function_id, self, total, calls, r.total * 1.0 / r.factor, kind = 'counted') FROM function_costs
            WHERE (run_id, metric_id) = (:run, :metric)));

SELECT count(*)
FROM (SELECT 1
      FROM (SELECT cnode_id AS id, value AS sampled, 0 AS self, 0 AS total, 0 AS below
            FROM (SELECT 1 FROM cnodes WHERE run_id = :run LIMIT 1) CROSS JOIN samples
            WHERE (run_id, metric_id) = (:run, :metric) AND cnode_id NOT NULL
            UNION ALL
            SELECT cnode_id, 0, self, total, 0 FROM cnode_costs WHERE (run_id, metric_id) = (:run, :metric)
            UNION ALL
            SELECT n.parent_id, 0, 0, 0, c.total
            FROM cnode_costs c CROSS JOIN cnodes n ON (n.run_id, n.id) = (c.run_id, c.cnode_id)
            WHERE (c.run_id, c.metric_id) = (:run, :metric) AND n.parent_id NOT NULL)
      GROUP BY id
      HAVING abs(sum(self) - sum(sampled)) > :slack OR abs(sum(total) - (sum(sampled) + sum(below))) > :slack);
