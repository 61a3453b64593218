-- Adds the scope's files or modules (:by) to the comparison. They are matched by their base names.
INSERT INTO diff_costs
SELECT :run, :is_new, item_id(iif(:by = 'file', file_name, module_key(module))), function_id,
       self * :per_iteration, NULL, NULL
FROM scope_sums LEFT JOIN functions ON id = function_id;
