-- The :metric of the case :name in :run, preferably in :package; or with no name, the geometric mean of all.
SELECT iif(:name IS NULL, exp(avg(ln(value))), avg(value)) * unit_factor(unit, :unit, NULL), higher_is_better
FROM result_values WHERE (run_id, metric) = (:run, :metric) AND (:name IS NULL OR case_name = :name)
GROUP BY iif(:name IS NULL, NULL, package) ORDER BY package IS NOT :package;
