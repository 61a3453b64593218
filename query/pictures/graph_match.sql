-- Gives one node to the functions that have the same key and file name, or key alone if a side has no files.
UPDATE graph_functions SET node = matched.node
FROM (SELECT is_base, function_id,
             min(function_id) OVER (
               PARTITION BY key,
                            iif((SELECT count(DISTINCT is_base) FROM graph_functions WHERE file_name IS NOT NULL) = 2,
                                file_name, NULL)) AS node
      FROM graph_functions) matched
WHERE (matched.is_base, matched.function_id) = (graph_functions.is_base, graph_functions.function_id);
