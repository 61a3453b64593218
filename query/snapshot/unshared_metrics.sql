-- The names of the metrics that some of the :runs have and others lack, as a JSON array and for people.
SELECT json_group_array(name), group_concat(name, ', ')
FROM (SELECT name FROM run_metrics JOIN metrics ON metrics.id = metric_id
      WHERE run_id IN (SELECT value FROM json_each(:runs))
      GROUP BY name HAVING count(*) < json_array_length(:runs) ORDER BY name);
