-- The settings for all benchmarks, and those of :benchmark or of each. A list of names has a row for each.
WITH RECURSIVE items (benchmark, key, value, rest, changed_by, changed_at) AS (
  SELECT nullif(benchmark, ''), subject, NULL, value || char(10), author, substr(made_at, 1, 19) || 'Z' FROM standing_edits
  WHERE kind = 'setting' AND value NOT NULL AND benchmark IN ('', coalesce(:benchmark, benchmark))
  UNION ALL
  SELECT benchmark, key, substr(rest, 1, instr(rest, char(10)) - 1), substr(rest, instr(rest, char(10)) + 1), changed_by,
         changed_at
  FROM items WHERE rest <> '')
SELECT *, coalesce(benchmark, '(all)') AS shown FROM items WHERE value NOT NULL ORDER BY benchmark, key, length(rest) DESC;
