-- The samples of :run, by their leaves. A sample with no stack has none.
SELECT :run, metric, unit, (SELECT node_id FROM main.stacks WHERE id = stack_id) AS node, thread, labels, sum(value)
FROM main.sample_values WHERE run_id = :run GROUP BY node, metric, unit, thread, labels;
