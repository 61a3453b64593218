-- Removes the rows of runs. :originals, :tags and :figures are each a JSON array of runs' ids, or NULL.
DELETE FROM sources WHERE run_id IN (SELECT value FROM json_each(:originals));
DELETE FROM run_tags WHERE run_id IN (SELECT value FROM json_each(:tags));
DELETE FROM cnode_costs WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM cnodes WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM run_outlines WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM calls WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM function_costs WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM chain_costs WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM samples WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM threads WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM run_functions WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM run_modules WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM run_metrics WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM run_facts WHERE run_id IN (SELECT value FROM json_each(:figures));
DELETE FROM runs WHERE id IN (SELECT value FROM json_each(:figures));
