-- The findings of changes, oldest first. A :limit keeps the lasting ones before the outliers, and then the newest;
-- and since an odd run is odd in many functions, only its three largest outliers, unless the report :is_whole.
SELECT * FROM (
  SELECT f.benchmark, run, name, commit_id AS "commit", taken_at, metric, unit, verdict AS kind, f.shape,
         CASE WHEN function IS NULL AND verdict <> 'outlier' THEN iif(change > 0, 'grew', 'shrank')
              WHEN f.shape = 'creep' THEN verdict || ' (creep)' ELSE verdict END AS finding,
         base, new, change, function, file, other_run AS until, via
  FROM (SELECT *, row_number() OVER (PARTITION BY run, verdict ORDER BY abs(change) DESC) AS place FROM findings) f
  CROSS JOIN runs ON id = run
  WHERE :is_whole OR verdict <> 'outlier' OR place <= 3
  ORDER BY verdict = 'outlier', taken_at DESC, abs(change) DESC, function LIMIT :limit)
ORDER BY benchmark, taken_at, run, function IS NULL, abs(change) DESC, function;
