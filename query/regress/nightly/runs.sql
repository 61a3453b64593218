-- The runs of :benchmark that have :metric, oldest first.
SELECT r.id, r.commit_id, unixepoch(r.taken_at), r.iterations, r.is_accepted, r.format,
       rm.stored_id, rm.factor, rm.total, rm.period, m.unit,
       iif(m.unit IN ('words', 'bytes'),
           (SELECT value FROM run_facts WHERE (run_id, kind, key) = (r.id, 'fact', 'word_bytes')), NULL)
FROM runs r
CROSS JOIN run_metrics rm ON rm.run_id = r.id AND rm.metric_id IN (SELECT id FROM metrics WHERE name = :metric)
CROSS JOIN metrics m ON m.id = rm.metric_id
WHERE r.benchmark = :benchmark
ORDER BY r.taken_at, r.id;
