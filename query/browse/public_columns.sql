-- The tables and views that a query is most likely to want, with their columns.
SELECT wanted.value AS name, (SELECT group_concat(name, ', ') FROM pragma_table_xinfo(wanted.value)) AS columns
FROM json_each(json_array('runs', 'run_tags', 'run_metrics', 'metrics', 'flat_profile', 'call_edges', 'call_tree',
                          'result_values', 'sample_values', 'stack_frames', 'functions', 'nodes')) wanted;
