-- A metric that all of :runs have: the default one of run :new if they do, else another run's, else any.
SELECT name FROM run_metrics JOIN metrics ON id = metric_id
WHERE run_id IN (SELECT value FROM json_each(:runs))
GROUP BY name HAVING count(DISTINCT run_id) = json_array_length(:runs)
ORDER BY max(is_default AND run_id = :new) DESC, max(is_default) DESC, min(position), name LIMIT 1;
