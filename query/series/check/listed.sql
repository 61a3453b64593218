SELECT *, iif(shown IN ('slower', 'faster'), 'unchanged', shown) AS verdict, case_name AS "case", commit_id AS "commit",
       (SELECT nullif(max(last_run, 0), 0) FROM series WHERE series.id = series) AS run
FROM check_rows
ORDER BY CASE WHEN shown = 'regressed' THEN 0 WHEN shown = 'ongoing' THEN 1 WHEN size IS NULL THEN 2 WHEN shown = 'improved' THEN 3 ELSE 4 END,
         scope = 'run', size DESC, coalesce(part_of, number), part_of NOT NULL, abs(change) DESC, benchmark, metric, function, case_name;
