-- The cases of the last two nights of results.
DROP TABLE IF EXISTS temp.check_cases;

CREATE TEMP TABLE check_cases AS
SELECT benchmark, runner, night, n.run_id, commit_hash, name, package, outcome, message
FROM (SELECT *, dense_rank() OVER (PARTITION BY benchmark, runner ORDER BY night DESC) AS back FROM series_nights
      WHERE of_cases AND run_id IN (SELECT run_id FROM series CROSS JOIN series_runs ON series = id WHERE of_cases)) n
CROSS JOIN run_cases k ON k.run_id = n.run_id * :sign CROSS JOIN cases c ON c.id = case_id
WHERE back <= 2;
