-- For each chosen node that none of the others calls: the chosen node from which its heaviest callers lead to it.
WITH RECURSIVE
chosen AS MATERIALIZED (SELECT is_base, function_id, node FROM graph_functions WHERE node IN (SELECT node FROM graph_nodes)),
called AS MATERIALIZED (
  SELECT callee.node FROM chosen callee
  CROSS JOIN graph_calls c ON (c.is_base, c.callee_id) = (callee.is_base, callee.function_id)
  JOIN chosen caller ON (caller.is_base, caller.function_id) = (c.is_base, c.caller_id) AND caller.node <> callee.node),
above(callee, is_base, function_id, caller) AS (
  SELECT node, is_base, function_id, NULL FROM chosen WHERE node NOT IN called
  UNION
  SELECT callee, above.is_base, f.function_id, iif(f.node <> callee AND f.node IN (SELECT node FROM graph_nodes), f.node, NULL)
  FROM above
  CROSS JOIN graph_functions f ON f.is_base = above.is_base AND f.function_id = (
    SELECT caller_id FROM graph_calls c
    WHERE (c.is_base, c.callee_id) = (above.is_base, above.function_id) AND caller_id <> callee_id
    ORDER BY cost DESC, calls DESC, caller_id)
  WHERE caller IS NULL)
SELECT caller, callee, min(is_base) FROM above WHERE caller IS NOT NULL GROUP BY callee;
