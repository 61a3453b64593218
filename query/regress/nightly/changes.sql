-- The findings of changes, oldest first. A :limit keeps the lasting ones before the outliers, and then the newest.
SELECT * FROM (
  SELECT f.benchmark, run, name, commit_id AS "commit", taken_at, metric, unit, verdict AS kind, f.shape,
         iif(f.shape = 'creep', 'slow ' || verdict, verdict) AS finding,
         base, new, change, function, file, other_run AS until, via
  FROM findings f CROSS JOIN runs ON id = run
  ORDER BY verdict = 'outlier', taken_at DESC, abs(change) DESC, function LIMIT :limit)
ORDER BY benchmark, taken_at, run, function IS NULL, abs(change) DESC, function;
