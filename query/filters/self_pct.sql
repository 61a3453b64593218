-- --self-pct: finds the functions whose self cost is :least or more. --focus follows. Namesakes count together.
INSERT INTO matches
SELECT function_id
FROM (SELECT function_id, sum(self) OVER (PARTITION BY function) AS self FROM scope_flat)
WHERE self >= :least;
