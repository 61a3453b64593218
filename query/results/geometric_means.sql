-- Each metric's geometric means, over the cases that both sides have.
SELECT metric, unit, count(*) AS cases, exp(avg(ln(base))) AS base, exp(avg(ln(new))) AS new,
       exp(avg(ln(new) - ln(base))) - 1 AS change
FROM results_compared WHERE base > 0 AND new > 0 GROUP BY metric, unit ORDER BY min(place);
