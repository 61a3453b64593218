-- The tables and views, the public ones first, each with the comment that opens its definition.
WITH defined AS (
  SELECT name, type, substr(sql, 1, instr(sql || char(10), char(10)) - 1) AS line FROM sqlite_schema
  UNION ALL
  SELECT name, 'temporary ' || type, '' FROM sqlite_temp_schema)
SELECT name, type, iif(instr(line, '-- '), substr(line, instr(line, '-- ') + 3), '') AS holds
FROM defined
WHERE (type GLOB '*table' OR type GLOB '*view') AND name NOT GLOB 'sqlite_*'
ORDER BY holds GLOB 'Internal*', name;
