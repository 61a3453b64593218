-- The samples, before any filter.
CREATE TEMP VIEW stored_samples AS
SELECT run_id, position, stack_id, (SELECT node_id FROM stacks WHERE id = stack_id) AS node_id,
       value * factor AS value, thread_id, label_set_id, time
FROM scope_runs CROSS JOIN samples USING (run_id, metric_id);

CREATE TEMP VIEW scope_samples AS SELECT * FROM stored_samples;

-- The cost that is in no node. With real numbers, rounding leaves a trace that is not one.
CREATE TEMP TABLE scope_stackless AS
SELECT whole - rooted AS value
FROM (SELECT sum(total) AS whole FROM scope_runs),
     (SELECT coalesce(sum(total), 0) AS rooted FROM scope_tree WHERE parent_id IS NULL)
WHERE abs(value) > iif(typeof(value) = 'real', abs(whole) * 1e-11, 0);
