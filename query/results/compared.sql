-- By metric, in the file's order. A :limit keeps the rows with a verdict first. The spread is as benchstat shows it: how far
-- the interval reaches from the median.
SELECT * FROM (
  SELECT *, name AS "case", new - base AS delta, max(base - base_low, base_high - base) * 1.0 / abs(base) AS base_spread,
         max(new - new_low, new_high - new) * 1.0 / abs(new) AS new_spread,
         iif(p_value IS NULL, NULL, iif(p_value < 0.0005, format('%.0e', p_value), format('%.3f', p_value))) AS p,
         iif(base_repetitions = new_repetitions, base_repetitions || '', base_repetitions || '+' || new_repetitions) AS n
  FROM results_compared ORDER BY verdict = 'unchanged', place, position LIMIT :limit)
ORDER BY place, metric, position, name;
