-- The first item of the option --metric, in :options, that names no metric which is judged. A name may have commas.
WITH RECURSIVE items (item, rest) AS (
  SELECT NULL, (SELECT value FROM json_each(:options) WHERE key = 'metric' AND value <> 'all') || ','
  UNION ALL
  SELECT trim(substr(rest, 1, instr(rest, ',') - 1)), substr(rest, instr(rest, ',') + 1) FROM items WHERE rest <> '')
SELECT item FROM items WHERE item NOT NULL AND NOT EXISTS (
  SELECT 1 FROM series_metrics WHERE instr(',' || lower(replace(metric, ', ', ',')) || ',', ',' || lower(item) || ','));
