-- The roll-ups of :metric in :run against its samples. Each check gives rows of run, check, problem and count.
SELECT :run, 'costs', format('%s: the run''s total is not the sum of its samples', :name), count(*)
FROM run_metrics, (SELECT coalesce(sum(value), 0) AS sampled, max(typeof(value) IN ('text', 'blob')) AS has_text
                   FROM samples WHERE (run_id, metric_id) = (:run, :metric))
WHERE (run_id, stored_id) = (:run, :metric) AND (has_text OR abs(total - sampled * factor) > :slack);

SELECT :run, 'costs', format('%s: the run''s outline is not that of its functions', :name), count(*)
FROM run_metrics r LEFT JOIN run_outlines o USING (run_id)
WHERE (run_id, stored_id) = (:run, :metric) AND is_default AND (o.metric_id, costs) IS NOT (
  :metric, (SELECT outline_of(function_id, self, total, calls, r.total * 1.0 / r.factor, kind = 'counted') FROM function_costs
            WHERE (run_id, metric_id) = (:run, :metric)));

-- The tour goes depth first, and enters and leaves each node. A node's total is the cost of the samples that are
-- passed in between. Unlike a walk up from each sample, this costs the same at any depth.
WITH RECURSIVE
sampled(id, cost) AS MATERIALIZED (
  SELECT k.node_id, sum(s.value) FROM samples s CROSS JOIN stacks k ON k.id = s.stack_id
  WHERE (s.run_id, s.metric_id) = (:run, :metric) AND :has_tree GROUP BY 1),
ways(is_leaving) AS MATERIALIZED (VALUES (0), (1)),
tour(level, id, is_leaving, cost) AS (
  SELECT -1, NULL, 0, 0
  UNION ALL
  SELECT tour.level + 1, n.id, ways.is_leaving, iif(ways.is_leaving, 0, coalesce(sampled.cost, 0))
  FROM tour CROSS JOIN nodes n ON n.parent_id IS tour.id
  CROSS JOIN chain_costs c ON (c.run_id, c.metric_id) = (:run, :metric)
    AND c.last_id BETWEEN n.id AND n.id | 15 AND c.last_id - c.above <= n.id
  LEFT JOIN sampled ON sampled.id = n.id CROSS JOIN ways
  WHERE NOT tour.is_leaving
  ORDER BY 1 DESC, 2, 3),
differences(id, self, total, is_stored) AS (
  SELECT id, 0, iif(is_leaving, passed, cost - passed), 0
  FROM (SELECT *, sum(cost) OVER (ROWS UNBOUNDED PRECEDING) AS passed FROM tour) WHERE id NOT NULL
  UNION ALL
  SELECT id, cost, 0, 0 FROM sampled
  UNION ALL
  SELECT n.id, -self * (n.id = last_id), -total, 1
  FROM chain_costs CROSS JOIN nodes n ON n.id BETWEEN last_id - above AND last_id
  WHERE (run_id, metric_id) = (:run, :metric))
SELECT :run, 'costs', format('%s: a node''s cost differs from its samples', :name), count(*)
FROM (SELECT 1 FROM differences GROUP BY id
      HAVING abs(sum(self)) > :slack OR abs(sum(total)) > :slack OR NOT max(is_stored));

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
            SELECT n.function_id, 0, c.total, NULL, NULL
            FROM chain_costs c CROSS JOIN nodes n ON n.id BETWEEN c.last_id - c.above AND c.last_id
            WHERE (c.run_id, c.metric_id) = (:run, :metric) AND n.outer_level < 0
            UNION ALL
            SELECT function_id, 0, 0, self, iif(:has_tree AND total_kind = 0, coalesce(total, 0), NULL)
            FROM function_costs WHERE (run_id, metric_id) = (:run, :metric))
      GROUP BY id
      HAVING sum(self) IS NULL OR abs(sum(self) - sum(sampled)) > :slack OR abs(sum(total) - sum(outermost)) > :slack);

SELECT :run, 'costs', format('%s: a call''s cost differs from its samples', :name), count(*)
FROM (SELECT 1
      FROM (SELECT p.function_id AS caller_id, n.function_id AS callee_id, c.total AS outermost, 0 AS cost
            FROM chain_costs c CROSS JOIN nodes n ON n.id BETWEEN c.last_id - c.above AND c.last_id
            CROSS JOIN nodes p ON p.id = n.parent_id
            WHERE (c.run_id, c.metric_id) = (:run, :metric) AND n.first_edge AND :has_tree_edges
            UNION ALL
            SELECT caller_id, callee_id, 0, coalesce(cost, 0) FROM calls
            WHERE (run_id, metric_id) = (:run, :metric) AND :has_tree_edges)
      GROUP BY caller_id, callee_id
      HAVING abs(sum(cost) - sum(outermost)) > :slack);
