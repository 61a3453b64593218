-- The changes, oldest first. A :limit keeps the lasting ones before the outliers, and then the newest; and since an
-- odd run is odd in many functions, only its three largest outliers, unless the report :is_whole.
SELECT * FROM (
  SELECT *, since AS run, commit_id AS "commit", case_name AS "case",
         CASE WHEN scope = 'run' AND kind <> 'outlier' AND NOT of_cases THEN iif(change > 0, 'grew', 'shrank')
              WHEN shape = 'creep' THEN kind || ' (creep)' ELSE kind END AS shown
  FROM (SELECT *, row_number() OVER (PARTITION BY since, kind ORDER BY abs(change) DESC) AS place FROM series_findings)
  WHERE :is_whole OR kind <> 'outlier' OR place <= 3
  ORDER BY kind = 'outlier', taken_at DESC, abs(change) DESC, function LIMIT :limit)
ORDER BY benchmark, taken_at, run, scope = 'run', part_of NOT NULL, abs(change) DESC, function;
