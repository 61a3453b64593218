-- The roll-ups of :metric in :run against its samples. Each check gives rows of run, check, problem and count.
-- A node's total must be its samples' cost plus its children's totals. From the leaves up that proves every
-- total, and unlike a walk up from each sample it costs the same at any depth.
SELECT :run, 'costs', format('%s: the run''s total is not the sum of its samples', :name), count(*)
FROM run_metrics, (SELECT coalesce(sum(value), 0) AS sampled, max(typeof(value) IN ('text', 'blob')) AS has_text
                   FROM samples WHERE (run_id, metric_id) = (:run, :metric))
WHERE (run_id, stored_id) = (:run, :metric) AND (has_text OR abs(total - sampled * factor) > :slack);

SELECT :run, 'costs', format('%s: a node''s cost differs from its samples', :name), count(*)
FROM (SELECT 1
      FROM (SELECT k.node_id AS id, s.value AS sampled, 0 AS self, 0 AS total, 0 AS below, 0 AS is_stored
            FROM samples s CROSS JOIN stacks k ON k.id = s.stack_id
            WHERE (s.run_id, s.metric_id) = (:run, :metric) AND :has_tree
            UNION ALL
            SELECT node_id, 0, self, total, 0, 1 FROM node_costs WHERE (run_id, metric_id) = (:run, :metric)
            UNION ALL
            SELECT n.parent_id, 0, 0, 0, c.total, 0 FROM node_costs c CROSS JOIN nodes n ON n.id = c.node_id
            WHERE (c.run_id, c.metric_id) = (:run, :metric) AND n.parent_id NOT NULL)
      GROUP BY id
      HAVING abs(sum(self) - sum(sampled)) > :slack OR abs(sum(total) - (sum(sampled) + sum(below))) > :slack
          OR NOT max(is_stored));

SELECT :run, 'costs', format('%s: a cnode''s cost differs from its samples', :name), count(*)
FROM (SELECT 1
      FROM (SELECT cnode_id AS id, value AS sampled, 0 AS self, 0 AS total, 0 AS below
            FROM samples WHERE (run_id, metric_id) = (:run, :metric) AND cnode_id NOT NULL
            UNION ALL
            SELECT cnode_id, 0, self, total, 0 FROM cnode_costs WHERE (run_id, metric_id) = (:run, :metric)
            UNION ALL
            SELECT n.parent_id, 0, 0, 0, c.total
            FROM cnode_costs c CROSS JOIN cnodes n ON (n.run_id, n.id) = (c.run_id, c.cnode_id)
            WHERE (c.run_id, c.metric_id) = (:run, :metric) AND n.parent_id NOT NULL)
      GROUP BY id
      HAVING abs(sum(self) - sum(sampled)) > :slack OR abs(sum(total) - (sum(sampled) + sum(below))) > :slack);

-- Only an exact total of a run with stacks follows from its samples.
SELECT :run, 'costs', format('%s: a function''s cost differs from its samples', :name), count(*)
FROM (SELECT 1
      FROM (SELECT n.function_id AS id, s.value AS sampled, 0 AS outermost, NULL AS self, NULL AS total
            FROM samples s CROSS JOIN stacks k ON k.id = s.stack_id CROSS JOIN nodes n ON n.id = k.node_id
            WHERE (s.run_id, s.metric_id) = (:run, :metric)
            UNION ALL
            SELECT n.function_id, 0, c.total, NULL, NULL FROM node_costs c CROSS JOIN nodes n ON n.id = c.node_id
            WHERE (c.run_id, c.metric_id) = (:run, :metric) AND n.outer_level < 0
            UNION ALL
            SELECT function_id, 0, 0, self, iif(:has_tree AND total_kind = 0, coalesce(total, 0), NULL)
            FROM function_costs WHERE (run_id, metric_id) = (:run, :metric))
      GROUP BY id
      HAVING sum(self) IS NULL OR abs(sum(self) - sum(sampled)) > :slack OR abs(sum(total) - sum(outermost)) > :slack);

SELECT :run, 'costs', format('%s: a call''s cost differs from its samples', :name), count(*)
FROM (SELECT 1
      FROM (SELECT p.function_id AS caller_id, n.function_id AS callee_id, c.total AS outermost, 0 AS cost
            FROM node_costs c CROSS JOIN nodes n ON n.id = c.node_id CROSS JOIN nodes p ON p.id = n.parent_id
            WHERE (c.run_id, c.metric_id) = (:run, :metric) AND n.first_edge AND :has_tree_edges
            UNION ALL
            SELECT caller_id, callee_id, 0, coalesce(cost, 0) FROM calls
            WHERE (run_id, metric_id) = (:run, :metric) AND :has_tree_edges)
      GROUP BY caller_id, callee_id
      HAVING abs(sum(cost) - sum(outermost)) > :slack);
