-- The tree that is listed: CUBE's own, in the file's order, in which two siblings can have one name.
DROP VIEW IF EXISTS temp.listed_tree;
CREATE TEMP VIEW listed_tree AS
SELECT c.id, c.parent_id, n.function_id, n.level, cost.self * r.factor AS self, cost.total * r.factor AS total,
       (SELECT visits.self * m.factor FROM run_metrics m
        CROSS JOIN cnode_costs visits ON (visits.run_id, visits.metric_id, visits.cnode_id) = (m.run_id, m.stored_id, c.id)
        WHERE m.run_id = r.run_id AND m.counts_calls) AS calls,
       c.position AS place
FROM scope_runs r
CROSS JOIN cnodes c ON c.run_id = r.run_id
CROSS JOIN nodes n ON n.id = c.node_id
CROSS JOIN cnode_costs cost ON (cost.run_id, cost.metric_id, cost.cnode_id) = (r.run_id, r.metric_id, c.id)
-- No walk can then loop, whatever the file holds.
WHERE c.parent_id IS NULL OR c.position > (SELECT position FROM cnodes WHERE (run_id, id) = (c.run_id, c.parent_id));
