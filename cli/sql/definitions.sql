-- The definition of the table or view :name, else of each public one. A view's ends after its columns.
SELECT iif(type = 'view' AND instr(sql, char(10) || ') AS'), substr(sql, 1, instr(sql, char(10) || ') AS') + 1), sql)
FROM (SELECT name, type, sql FROM sqlite_schema UNION ALL SELECT name, type, sql FROM sqlite_temp_schema)
WHERE type IN ('table', 'view')
  AND iif(:name = '', name NOT GLOB 'sqlite_*' AND sql NOT GLOB '*( -- Internal*', name = :name COLLATE NOCASE);
