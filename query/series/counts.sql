-- How many changes there are of each kind, and in how much.
SELECT count(*), count(*) FILTER (WHERE kind = 'regression' AND part_of IS NULL),
       count(*) FILTER (WHERE kind = 'improvement' AND part_of IS NULL), count(DISTINCT since) FILTER (WHERE kind = 'outlier'),
       count(DISTINCT finding) FILTER (WHERE status IN ('open', 'investigating')),
       (SELECT count(DISTINCT run_id) FROM series CROSS JOIN series_runs ON series = id),
       (SELECT count(DISTINCT benchmark) FROM series),
       (SELECT max(metrics) FROM (SELECT count(DISTINCT metric) AS metrics FROM series GROUP BY benchmark)),
       (SELECT min(benchmark) FROM series)
FROM series_findings;
