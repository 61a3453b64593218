-- A function or a case, with its file as :run has it. Function 0 is what filters make.
SELECT name, key, coalesce((SELECT path FROM run_functions JOIN paths ON paths.id = file_id
                            WHERE (run_id, function_id) = (:run, :function)), file),
       file_name, module
FROM functions WHERE id = :function
UNION ALL
SELECT name, key, file, file_name, module FROM series_loose WHERE id = :function
UNION ALL
SELECT name, name, nullif(package, ''), nullif(package, ''), NULL FROM cases WHERE id = :function - (1 << 40)
UNION ALL
SELECT '<Other>', '<Other>', NULL, NULL, NULL WHERE :function = 0;
