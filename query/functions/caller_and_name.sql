-- The caller of the given node, and the name of its function. A caller that could lead in a circle is none.
SELECT iif(parent_id < n.id, parent_id, NULL), name
FROM main.nodes n CROSS JOIN main.functions f ON f.id = function_id WHERE n.id = ?;
