-- Each run of :runs with its metric called :metric, which is NULL where it has none. The latest comes first.
SELECT r.id, r.name, m.unit, rm.kind, rm.is_memory, rm.has_totals, r.shape = 'graph', r.is_ordered,
       rm.total * 1.0 / rm.period, rm.metric_id,
       (SELECT value FROM run_facts WHERE (run_id, kind, key) = (r.id, 'fact', 'word_bytes')),
       EXISTS (SELECT 1 FROM cnodes WHERE run_id = r.id), r.shape = 'results',
       r.shape = 'stacks' AND EXISTS (SELECT 1 FROM function_costs WHERE run_id = r.id AND total_kind = 1)
FROM json_each(:runs) chosen
CROSS JOIN runs r ON r.id = chosen.value
LEFT JOIN run_metrics rm ON rm.run_id = r.id AND (SELECT name FROM metrics WHERE id = rm.metric_id) = :metric
LEFT JOIN metrics m ON m.id = rm.metric_id
ORDER BY chosen.key DESC;
