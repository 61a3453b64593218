-- The node that has the parent ?1 and the function ?2, and then those that follow it.
SELECT id, parent_id, function_id, call_line FROM nodes
WHERE id >= (SELECT id FROM nodes WHERE parent_id IS ?1 AND function_id = ?2) ORDER BY id;
