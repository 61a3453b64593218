-- The names that a query can use. kind is 'table', 'column' or 'function'; owner is a column's table.
WITH tables AS (
  SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'
  UNION SELECT name FROM sqlite_temp_schema WHERE type IN ('table', 'view')
  UNION VALUES ('run_ids'), ('json_each'), ('json_tree'), ('sqlite_schema'))
SELECT name, 'table' AS kind, NULL AS owner FROM tables
UNION ALL
SELECT DISTINCT name, 'function', NULL FROM pragma_function_list
UNION ALL -- Last, because a view whose table has been dropped ends the query.
SELECT c.name, 'column', t.name FROM tables t CROSS JOIN pragma_table_xinfo(t.name) c WHERE c.hidden <> 1;
