-- What the runs in :runs measure.
SELECT name AS metric, unit, kind, sum(total) AS total, iif(max(is_default), 'default', NULL) AS mark,
       max(is_default) AS is_default, iif(count(*) = 1, period, NULL) AS period
FROM run_metrics JOIN metrics ON id = metric_id WHERE run_id IN (SELECT value FROM json_each(:runs))
GROUP BY metric_id ORDER BY min(position), name;
