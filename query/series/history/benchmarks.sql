-- How many benchmarks the series are of, and the first two.
SELECT count(*), (SELECT group_concat(benchmark, ', ') FROM (SELECT DISTINCT benchmark FROM series ORDER BY 1 LIMIT 2))
FROM (SELECT DISTINCT benchmark FROM series);
