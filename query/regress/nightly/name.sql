-- A function's name, and its file as :run has it.
SELECT coalesce(name, '<Other>'),
       coalesce((SELECT path FROM run_functions JOIN paths ON paths.id = file_id
                 WHERE (run_id, function_id) = (:run, :function)), file)
FROM (SELECT :function AS id) LEFT JOIN functions USING (id);
