-- For DuckDB: the rows of a CSV file that profdb has written.
CREATE MACRO staged(name, types) AS TABLE
FROM read_csv(name || '.csv', columns = types, header = false, auto_detect = false, delim = ',', quote = '"', escape = '"',
              new_line = '\n', allow_quoted_nulls = false, parallel = false, max_line_size = 33554432, buffer_size = 67108864);
