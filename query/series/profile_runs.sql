-- The stored profiles of each series, with its metric and unit.
SELECT DISTINCT id, run_id, metric, s.unit FROM series s CROSS JOIN series_weights ON series = id
WHERE (benchmark = :benchmark) IS NOT FALSE AND run_id > 0 AND conversion NOT NULL AND NOT of_cases;
