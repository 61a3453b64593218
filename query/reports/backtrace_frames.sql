-- A row for each frame of `backtraces`. The first of a stack has its id and cost.
SELECT iif(is_first, stack_id, NULL) AS stack_id, iif(is_first, self, NULL) AS self, function, file, line, function_id
FROM (SELECT *, rank IS NOT lag(rank) OVER (ORDER BY rowid) AS is_first FROM backtraces);
