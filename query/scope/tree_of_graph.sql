-- A call tree estimated from a graph: each function's cost is shared among its callers as its edges' costs are.
CREATE TEMP TABLE scope_costs AS
SELECT unfold_graph(caller_id, callee_id, weight) AS nodes
FROM (SELECT NULL AS caller_id, function_id AS callee_id, self AS weight FROM scope_sums
      UNION ALL
      SELECT caller_id, callee_id, coalesce(sum(cost), sum(calls), 1) FROM scope_edges GROUP BY 1, 2);

CREATE TEMP VIEW scope_tree AS SELECT * FROM rebuilt_tree;
