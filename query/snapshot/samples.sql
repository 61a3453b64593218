-- The scope's samples, each with its stored stack and the node that the filters made of it.
SELECT run_id, stack_id, k.node_id AS leaf, s.node_id AS heir, k.lines, value,
       (SELECT label FROM threads t WHERE (t.run_id, t.id) = (s.run_id, s.thread_id)), label_set_id, position
FROM scope_samples s LEFT JOIN stacks k ON k.id = s.stack_id;
