-- How many views or virtual tables stand in the place of a table of SQLite's, or of one that :schema, :records, :results
-- or :sharing creates.
SELECT count(*) FROM sqlite_schema
WHERE lower(type) IN ('table', 'view')
  AND (name LIKE 'pragma!_%' ESCAPE '!'
       OR (sql NOT LIKE 'CREATE TABLE %'
           AND (name LIKE 'sqlite!_%' ESCAPE '!'
                OR instr(:schema || :records || :results || :sharing, 'CREATE TABLE ' || lower(name) || ' ('))));
