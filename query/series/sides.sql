-- Two sides as a series of two nights: the runs in :base, and those in :new. Costs are per iteration if all have them.
INSERT INTO series_rules (benchmark, min_change, window_size) VALUES ('', :min_change, 1);

INSERT INTO series_runs
SELECT 1, side, place, '', r.id, m.unit,
       (SELECT value FROM run_facts WHERE (run_id, kind, key) = (r.id, 'fact', 'word_bytes')),
       stored_id, factor, total, period, iterations, 0
FROM (SELECT 0 AS side, key AS place, value FROM json_each(:base) UNION ALL SELECT 1, key, value FROM json_each(:new)) s
CROSS JOIN runs r ON r.id = s.value
CROSS JOIN run_metrics rm ON rm.run_id = r.id
CROSS JOIN metrics m ON m.id = rm.metric_id AND m.name = :metric;

INSERT INTO series (id, benchmark, metric, of_cases, per_iteration, unit, kind, is_memory)
SELECT 1, '', :metric, 0, min(iterations NOT NULL), :unit, :kind, :is_memory FROM series_runs;
