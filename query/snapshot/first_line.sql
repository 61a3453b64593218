-- Where the function :id is defined, as the run :run has it.
SELECT iif(moved.run_id IS NULL, f.line, moved.line)
FROM functions f LEFT JOIN run_functions moved ON (moved.run_id, moved.function_id) = (:run, f.id)
WHERE f.id = :id;
