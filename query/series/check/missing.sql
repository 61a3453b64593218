-- The cases that failed on the last night, or that have no result where the night before had one. Without commits, a file
-- that shares no case with the last is taken for another part of the same night.
DROP TABLE IF EXISTS temp.check_missing;
CREATE INDEX temp.check_cases_by_name ON check_cases (benchmark, night, name);

CREATE TEMP TABLE check_missing AS
WITH lasts AS MATERIALIZED (
  SELECT id AS series, benchmark, runner, metric, unit, last_run, max(last_night) AS night,
         (SELECT max(night) FROM check_cases c WHERE c.benchmark = s.benchmark AND c.runner IS s.runner AND night < max(s.last_night)) AS before
  FROM series s WHERE of_cases AND is_current GROUP BY benchmark, runner),
missing AS (
  SELECT l.*, name, package, outcome, message FROM lasts l CROSS JOIN check_cases c USING (benchmark, night)
  WHERE c.runner IS l.runner AND outcome = 'failed'
  UNION
  SELECT l.*, b.name, b.package, coalesce(max(c.outcome), 'vanished'), max(c.message)
  FROM lasts l CROSS JOIN check_cases b ON (b.benchmark, b.night, b.outcome) = (l.benchmark, l.before, 'ok') AND b.runner IS l.runner
  LEFT JOIN check_cases c ON (c.benchmark, c.night, c.name) = (l.benchmark, l.night, b.name) AND c.runner IS l.runner
    AND (c.package = b.package OR NOT EXISTS (
           SELECT 1 FROM check_cases o WHERE (o.benchmark, o.night, o.name, o.package) = (l.benchmark, l.before, c.name, c.package)))
  WHERE b.commit_hash <> 0 OR l.last_run < 0 OR (l.series IN (
          SELECT series FROM lasts l CROSS JOIN check_cases x ON (x.benchmark, x.night) = (l.benchmark, l.before)
          CROSS JOIN check_cases y ON (y.benchmark, y.night, y.name) = (l.benchmark, l.night, x.name)))
  GROUP BY l.series, b.name, b.package HAVING min(coalesce(c.outcome, 'vanished')) NOT IN ('failed', 'ok'))
SELECT m.* FROM missing m JOIN series_rules USING (benchmark) WHERE NOT is_listed(ignored, name);
