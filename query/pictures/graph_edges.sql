-- The calls among the chosen nodes: first each node's heaviest from another, then the rest by cost.
SELECT caller, callee, calls, cost, base_cost
FROM (SELECT caller.node AS caller, callee.node AS callee,
             sum(c.calls) FILTER (WHERE NOT c.is_base) AS calls,
             sum(c.cost) FILTER (WHERE NOT c.is_base) AS cost,
             sum(c.cost) FILTER (WHERE c.is_base) AS base_cost,
             max(abs(c.cost * 1.0)) AS weight
      FROM graph_calls c
      CROSS JOIN graph_functions caller ON (caller.is_base, caller.function_id) = (c.is_base, c.caller_id)
      CROSS JOIN graph_functions callee ON (callee.is_base, callee.function_id) = (c.is_base, c.callee_id)
      WHERE caller.node IN (SELECT node FROM graph_nodes) AND callee.node IN (SELECT node FROM graph_nodes)
      GROUP BY 1, 2)
ORDER BY row_number() OVER (PARTITION BY callee ORDER BY caller = callee, weight DESC, caller) > 1,
         weight DESC, calls DESC, caller, callee;
