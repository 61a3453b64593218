-- What was published, as in struct published.
SELECT count(is_new), count(round) - count(is_new), (SELECT count(*) FROM planned_findings),
       sum(is_new AND EXISTS (SELECT 1 FROM main.run_metrics
                              WHERE run_id = id AND typeof(total) = 'integer' AND abs(total) > 1 << 53))
FROM planned_runs;
