-- The results of the watched cases in each run of :series, or of every series; with :is_whole, the sum of all.
INSERT INTO watched_costs
SELECT series, run_id, night, NULL, count(*), sum(value), NULL, NULL FROM series_case_costs
WHERE series IN (SELECT id FROM series WHERE (id = :series) IS NOT FALSE AND of_cases) AND (:is_whole OR item IN watched)
GROUP BY series, night, run_id;
