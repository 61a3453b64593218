-- The originals that the :header of a run's file lists, in the order of their bytes.
SELECT value ->> 'name', value ->> 'size', value ->> 'is_packed', value ->> 'bytes'
FROM json_each(:header, '$.files') WHERE type = 'object';
