-- The :each_way runs before :run and after it, of its benchmark and kind, that share a metric with the runs :others.
WITH this AS MATERIALIZED (SELECT * FROM runs WHERE id = :run),
shared AS MATERIALIZED (
  SELECT m.name, m.unit FROM json_each(:others) CROSS JOIN run_metrics ON run_id = value CROSS JOIN metrics m ON m.id = metric_id),
alike AS NOT MATERIALIZED (
  SELECT * FROM runs r
  WHERE benchmark = (SELECT benchmark FROM this) AND (shape = 'results') = (SELECT shape = 'results' FROM this)
    AND (:others IS NULL OR EXISTS (
           SELECT 1 FROM run_metrics CROSS JOIN metrics m ON m.id = metric_id CROSS JOIN shared s ON s.name = m.name
           WHERE run_id = r.id AND (s.unit = m.unit OR unit_factor(s.unit, m.unit, NULL) NOT NULL)))),
near AS (
  SELECT * FROM this
  UNION ALL
  SELECT * FROM (SELECT * FROM alike WHERE (taken_at, id) < (SELECT taken_at, id FROM this) ORDER BY taken_at DESC, id DESC LIMIT :each_way)
  UNION ALL
  SELECT * FROM (SELECT * FROM alike WHERE (taken_at, id) > (SELECT taken_at, id FROM this) ORDER BY taken_at, id LIMIT :each_way))
SELECT run, name, "commit", taken_at, place - max(place) FILTER (WHERE run = :run) OVER () AS step
FROM (SELECT id AS run, name, commit_id AS "commit", taken_at, row_number() OVER (ORDER BY taken_at, id) AS place FROM near)
ORDER BY place DESC;
