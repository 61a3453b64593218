-- A row for each stack of `backtraces`. Its backtrace has a line for each frame, leaf first.
SELECT id, parent_id, stack_id, count(*) AS depth, self,
       (SELECT group_concat(iif(:separator = ';', replace(function, ';', ':'), function), :separator)
        FROM (SELECT function FROM backtraces WHERE rank = b.rank ORDER BY rowid DESC)) AS path,
       (SELECT group_concat(function || coalesce(' (' || file || coalesce(':' || line, '') || ')', ' (line ' || line || ')', ''), char(10))
        FROM (SELECT * FROM backtraces WHERE rank = b.rank ORDER BY rowid)) AS backtrace
FROM backtraces b GROUP BY rank;
