-- The metrics that the settings name, or else each that is the default of some run of the benchmark, or the first
-- of some case.
WITH present AS MATERIALIZED (
  SELECT benchmark, of_cases, metric_id,
         max(iif(of_cases, (SELECT is_primary OR is_default FROM case_metrics c WHERE (c.run_id, c.metric_id) = (r.run_id, r.metric_id)),
                 is_default)) AS is_default
  FROM series_nights CROSS JOIN run_metrics r USING (run_id) GROUP BY 1, 2, 3),
named AS (
  SELECT benchmark, of_cases, metric_id, name, max(is_default) OVER (PARTITION BY benchmark, of_cases, name) AS is_usual
  FROM present CROSS JOIN metrics ON id = metric_id)
INSERT INTO series_metrics
SELECT benchmark, of_cases, metric_id, name FROM named CROSS JOIN series_rules USING (benchmark)
WHERE iif(metrics IS NULL, is_usual,
          metrics = 'all' OR instr(lower(replace(',' || metrics || ',', ', ', ',')), lower(replace(',' || name || ',', ', ', ','))));
