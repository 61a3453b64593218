-- Copies the runs in :runs, with their ids, from the warehouse attached as `stored` into an empty one.
-- The call trees come only with :with_tree, and the samples only with :with_samples.
INSERT INTO runs SELECT * FROM stored.runs WHERE id IN (SELECT value FROM json_each(:runs));
INSERT INTO metrics SELECT * FROM stored.metrics;
INSERT INTO run_tags SELECT * FROM stored.run_tags WHERE run_id IN (SELECT id FROM runs);
INSERT INTO run_facts SELECT * FROM stored.run_facts WHERE run_id IN (SELECT id FROM runs);
INSERT INTO run_metrics SELECT * FROM stored.run_metrics WHERE run_id IN (SELECT id FROM runs);
INSERT INTO run_modules SELECT * FROM stored.run_modules WHERE run_id IN (SELECT id FROM runs);
INSERT INTO run_functions SELECT * FROM stored.run_functions WHERE run_id IN (SELECT id FROM runs);
INSERT INTO threads SELECT * FROM stored.threads WHERE run_id IN (SELECT id FROM runs);
INSERT INTO function_costs SELECT * FROM stored.function_costs WHERE run_id IN (SELECT id FROM runs);
INSERT INTO run_outlines SELECT * FROM stored.run_outlines WHERE run_id IN (SELECT id FROM runs);
INSERT INTO calls SELECT * FROM stored.calls WHERE run_id IN (SELECT id FROM runs);
INSERT INTO run_cases SELECT * FROM stored.run_cases WHERE run_id IN (SELECT id FROM runs);
INSERT INTO cases SELECT * FROM stored.cases WHERE id IN (SELECT case_id FROM run_cases);
INSERT INTO case_metrics SELECT * FROM stored.case_metrics WHERE run_id IN (SELECT id FROM runs);
INSERT INTO case_values SELECT * FROM stored.case_values WHERE run_id IN (SELECT id FROM runs);
INSERT INTO repetitions SELECT * FROM stored.repetitions WHERE run_id IN (SELECT id FROM runs);
INSERT INTO paths SELECT * FROM stored.paths;

INSERT INTO chain_costs SELECT * FROM stored.chain_costs WHERE :with_tree AND run_id IN (SELECT id FROM runs);
INSERT INTO cnodes SELECT * FROM stored.cnodes WHERE :with_tree AND run_id IN (SELECT id FROM runs);
INSERT INTO cnode_costs SELECT * FROM stored.cnode_costs WHERE :with_tree AND run_id IN (SELECT id FROM runs);

INSERT INTO samples SELECT * FROM stored.samples WHERE :with_samples AND run_id IN (SELECT id FROM runs);
INSERT INTO stacks SELECT * FROM stored.stacks WHERE id IN (SELECT stack_id FROM samples);
INSERT INTO label_sets SELECT * FROM stored.label_sets WHERE id IN (SELECT label_set_id FROM samples);

INSERT INTO nodes SELECT * FROM stored.nodes
WHERE id IN (SELECT n.id FROM chain_costs CROSS JOIN stored.nodes n ON n.id BETWEEN last_id - above AND last_id
             UNION ALL SELECT node_id FROM cnodes UNION ALL SELECT node_id FROM stacks);

INSERT INTO functions (id, name, file, module, line, file_name, masked_name, identity)
SELECT id, name, file, module, line, file_name, masked_name, identity FROM stored.functions
WHERE id IN (SELECT function_id FROM function_costs UNION ALL SELECT function_id FROM nodes);
