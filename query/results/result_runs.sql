-- The runs of results among :runs, or else of :benchmark, or all.
SELECT id FROM runs
WHERE shape = 'results' AND iif(:runs IS NULL, (benchmark = :benchmark) IS NOT FALSE, id IN (SELECT value FROM json_each(:runs)));
