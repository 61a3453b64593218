-- Adds the scope's functions to the comparison. They are matched by key, and by file name if :with_files.
INSERT INTO diff_costs (run, is_new, item, function_id, self, total, calls)
SELECT :run, :is_new, item_id(key, iif(:with_files, file_name, NULL)), function_id,
       self * :per_iteration, total * :per_iteration, calls * :per_iteration
FROM scope_sums LEFT JOIN functions ON id = function_id;
