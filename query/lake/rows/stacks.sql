-- Each node that is a leaf in the runs of :round, with the identities of its frames' functions, leaf first.
SELECT leaf.id,
       (WITH RECURSIVE up (parent_id, function_id, level) AS (
          SELECT leaf.parent_id, leaf.function_id, leaf.level
          UNION ALL
          SELECT p.parent_id, p.function_id, p.level FROM up CROSS JOIN main.nodes p ON p.id = up.parent_id WHERE p.level < up.level)
        SELECT group_concat(identity) FROM up CROSS JOIN main.functions ON id = function_id)
FROM main.nodes leaf
WHERE id IN (SELECT node_id FROM main.stacks
             WHERE id IN (SELECT stack_id FROM planned_runs r CROSS JOIN main.samples ON run_id = r.id WHERE round = :round AND is_new));
