-- Where the baseline is :baseline, the nights before the last have only its :runs. With :only_baseline the last too.
DELETE FROM series_runs
WHERE series IN (SELECT id FROM series CROSS JOIN series_rules USING (benchmark) WHERE baseline = :baseline)
  AND run_id NOT IN (SELECT value FROM json_each(:runs))
  AND (:only_baseline OR night < (SELECT last_night FROM series WHERE id = series_runs.series));

DELETE FROM series WHERE NOT EXISTS (SELECT 1 FROM series_runs WHERE series = id);
