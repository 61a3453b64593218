-- The calls of the scope, between the items of the comparison.
WITH items AS NOT MATERIALIZED (
  SELECT id, CASE :by WHEN 'function' THEN item_id(key, iif(:with_files, file_name, NULL))
                      WHEN 'file' THEN item_id(file_name)
                      ELSE item_id(module_key(module)) END AS item
  FROM functions)
SELECT caller.item, callee.item, cost * :per_iteration, :is_new
FROM scope_edges CROSS JOIN items caller ON caller.id = caller_id CROSS JOIN items callee ON callee.id = callee_id;
