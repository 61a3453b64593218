-- The id that a series has in this judging.
SELECT id FROM series
WHERE (benchmark, metric, of_cases) = (:benchmark, :metric, :of_cases) AND runner IS :runner AND NOT is_superseded;
