-- What merge_nodes.c reads, in its order.
-- The ranges of nodes in use. chain_costs and cnodes hold the ancestors of each node that they hold.
SELECT last_id, above FROM run_ids r CROSS JOIN other.chain_costs ON run_id = r.theirs
UNION ALL SELECT node_id, 0 FROM run_ids r CROSS JOIN other.cnodes ON run_id = r.theirs
UNION ALL SELECT k.node_id, 0 FROM stack_ids s CROSS JOIN other.stacks k ON id = s.theirs;

SELECT theirs, ours FROM function_ids;

SELECT id, parent_id, function_id, level, outer_level, first_edge, call_line FROM other.nodes ORDER BY id;

SELECT last_id, above, r.ours, m.ours, self, total, calls
FROM run_ids r CROSS JOIN metric_ids m CROSS JOIN other.chain_costs ON run_id = r.theirs AND metric_id = m.theirs;
