-- The :header of an import, with a description of each original of :run.
SELECT json_set(:header, '$.files', json_group_array(json_object('name', name, 'size', size, 'is_packed', is_packed, 'bytes', bytes)))
FROM (SELECT name, size, is_packed, sum(length(data)) AS bytes FROM main.sources WHERE run_id = :run GROUP BY part ORDER BY part);
