-- The samples, before any filter.
CREATE TEMP VIEW stored_samples AS
SELECT run_id, position, stack_id, (SELECT node_id FROM stacks WHERE id = stack_id) AS node_id,
       value * factor AS value, thread_id, label_set_id, time
FROM scope_runs CROSS JOIN samples USING (run_id, metric_id);

CREATE TEMP VIEW scope_samples AS SELECT * FROM stored_samples;

CREATE TEMP TABLE scope_stackless AS
SELECT sum(value) AS value FROM stored_samples WHERE stack_id = 0 HAVING count(*) > 0;
