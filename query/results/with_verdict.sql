-- The cases with that :verdict, the largest change of each metric first.
SELECT name, metric, unit, base, new, change FROM results_compared WHERE verdict = :verdict ORDER BY place, abs(change) DESC;
