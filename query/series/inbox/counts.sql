-- How many findings each view has, and how many benchmarks there are. The names are those of the report's facts.
SELECT count(*) FILTER (WHERE is_open) AS open, count(*) FILTER (WHERE is_new) AS new,
       count(*) FILTER (WHERE status = 'investigating') AS investigating, count(*) FILTER (WHERE status = 'accepted') AS accepted,
       count(*) FILTER (WHERE status = 'noise') AS noise, count(*) FILTER (WHERE status = 'fixed') AS fixed, count(*) AS "all",
       (SELECT count(DISTINCT benchmark) FROM inbox_series WHERE is_stopped) AS stopped,
       (SELECT count(DISTINCT benchmark) FROM inbox_series) AS benchmarks,
       (SELECT count(*) FROM inbox_notices WHERE change IS NULL) AS missing
FROM inbox_findings;
