-- A run's :options, as rows of key and value. Renames come in their order.
SELECT key, CAST(value AS TEXT) FROM json_each(:options) WHERE type IN ('text', 'true')
UNION ALL
SELECT 'rename', CAST(value AS TEXT) FROM json_each(:options, '$.renames');
