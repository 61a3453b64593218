-- The chosen nodes, each with the size and the cost of its whole cycle.
SELECT n.*, count(*) OVER (PARTITION BY function) > 1 AS is_namesake, cycle_size, cycle_total, cycle_total_kind
FROM graph_nodes n
LEFT JOIN (SELECT cycle, count(*) AS cycle_size, max(cycle_total) AS cycle_total, cycle_total_kind
           FROM graph_functions WHERE cycle IS NOT NULL GROUP BY cycle) USING (cycle)
ORDER BY cycle, weight DESC, function, node;
