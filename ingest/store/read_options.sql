-- The options that :run was read with, as rows of key and value. Renames come in their order.
SELECT key, CAST(value AS TEXT) FROM json_each((SELECT options FROM runs WHERE id = :run)) WHERE type IN ('text', 'true')
UNION ALL
SELECT 'rename', CAST(value AS TEXT) FROM json_each((SELECT options FROM runs WHERE id = :run), '$.renames');
