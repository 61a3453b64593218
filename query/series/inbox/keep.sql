-- Keeps what the inbox shows of :benchmark, or of all, as it is at the time :now. report_check has made its tables, and
-- the whole runs are traced.
DROP VIEW IF EXISTS temp.inbox_statuses;
DROP VIEW IF EXISTS temp.inbox_points;

-- Without a max-age, a benchmark has stopped once it has missed three of its usual turns, and more than a long weekend.
CREATE TEMP VIEW inbox_statuses AS
WITH nights AS (
  SELECT benchmark, max(taken) AS taken, row_number() OVER (PARTITION BY benchmark ORDER BY night DESC) AS back
  FROM series_nights GROUP BY benchmark, night),
rhythms AS MATERIALIZED (
  SELECT benchmark, max(taken) + max(3 * median(gap), 4 * 86400) AS due
  FROM (SELECT *, taken - lag(taken) OVER (PARTITION BY benchmark ORDER BY back DESC) AS gap FROM nights WHERE back <= 11)
  GROUP BY benchmark)
SELECT c.benchmark, c.series, c.metric, s.unit, c.runner, c.of_cases, s.per_iteration, c.run, c.name, c.taken_at, c.status,
       c.is_stale, max_age NOT NULL AS has_max_age, c.age, max_age, due
FROM check_statuses c JOIN series s ON s.id = c.series JOIN series_rules r ON r.benchmark = c.benchmark
JOIN rhythms ON rhythms.benchmark = c.benchmark;

CREATE TEMP VIEW inbox_points AS
SELECT benchmark, series, run, self
FROM (SELECT *, row_number() OVER (PARTITION BY series ORDER BY night DESC, run DESC) AS back FROM watched_costs)
JOIN series ON id = series WHERE back <= 30;

CREATE TEMP TABLE IF NOT EXISTS inbox_findings AS SELECT * FROM inbox_changes LIMIT 0;
CREATE TEMP TABLE IF NOT EXISTS inbox_notices (benchmark, metric, unit, "case", file, shown, change, bearing);
CREATE TEMP TABLE IF NOT EXISTS inbox_series (
  benchmark, series, metric, unit, runner, of_cases, per_iteration, run, name, taken_at, status, is_stopped, due);
CREATE TEMP TABLE IF NOT EXISTS inbox_trends (benchmark, series, run, name, "commit", taken_at, self);

DELETE FROM inbox_findings WHERE (benchmark = :benchmark) IS NOT FALSE;
DELETE FROM inbox_notices WHERE (benchmark = :benchmark) IS NOT FALSE;
DELETE FROM inbox_series WHERE (benchmark = :benchmark) IS NOT FALSE;
DELETE FROM inbox_trends WHERE (benchmark = :benchmark) IS NOT FALSE;

-- series_open judges a retired benchmark if it is named.
DELETE FROM series_rules WHERE is_retired AND :skips_retired;

INSERT INTO inbox_findings SELECT * FROM inbox_changes WHERE part_of IS NULL AND benchmark IN (SELECT benchmark FROM series_rules);

INSERT INTO inbox_notices
SELECT benchmark, metric, unit, case_name, file, shown, change, bearing FROM check_rows
WHERE number IS NULL AND benchmark IN (SELECT benchmark FROM series_rules);

INSERT INTO inbox_series
SELECT benchmark, series, metric, unit, runner, of_cases, per_iteration, run, name, taken_at,
       iif(is_stopped AND status NOT IN ('regressed', 'ongoing', 'stale'), 'stopped', status), is_stopped,
       iif(has_max_age, :now - age + max_age, due)
FROM (SELECT *, iif(has_max_age, is_stale, :now > due IS TRUE) AS is_stopped FROM inbox_statuses);

-- Of several benchmarks, only the last one's filtered costs are at hand.
INSERT INTO inbox_trends
SELECT p.benchmark, series, run, name, commit_id, taken_at, self
FROM inbox_points p CROSS JOIN runs r ON r.id = run WHERE NOT :is_filtered AND series IN (SELECT series FROM inbox_series);

DROP VIEW inbox_statuses;
DROP VIEW inbox_points;
DROP VIEW inbox_changes;
