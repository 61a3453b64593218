-- A series is a benchmark, a metric and a kind of runner. Runs that have iterations are compared only with each
-- other, unless :as_measured.
INSERT INTO series_runs
SELECT item_id(n.benchmark, metric, runner, n.of_cases, iterations NOT NULL AND NOT :as_measured), night, taken, tiebreak,
       n.run_id, unit,
       iif(unit IN ('words', 'bytes'),
           (SELECT value FROM run_facts WHERE (run_id, kind, key) = (n.run_id, 'fact', 'word_bytes')), NULL),
       stored_id, factor, iif(n.of_cases, 1, total), period, iterations, commit_hash
FROM series_nights n
CROSS JOIN run_metrics rm ON rm.run_id = n.run_id
CROSS JOIN series_metrics sm ON (sm.benchmark, sm.of_cases, sm.metric_id) = (n.benchmark, n.of_cases, rm.metric_id)
CROSS JOIN metrics m ON m.id = rm.metric_id;

-- Its last run says what kind of metric it has, and in which unit, unless there is a :unit that it converts to.
WITH RECURSIVE ids (id) AS (
  SELECT min(series) FROM series_runs
  UNION ALL
  SELECT (SELECT min(series) FROM series_runs WHERE series > id) FROM ids WHERE id NOT NULL)
INSERT INTO series
SELECT ids.id, n.benchmark, metric, runner, n.of_cases, n.iterations NOT NULL AND NOT :as_measured,
       iif(unit_factor(r.unit, :unit, word_bytes) IS NULL, r.unit, :unit), kind, is_memory, n.night, n.run_id, n.taken, 0, 1,
       (SELECT is_rate FROM case_metrics c WHERE (c.run_id, c.metric_id) = (rm.run_id, rm.metric_id)) IS 1
FROM ids
CROSS JOIN series_runs r ON r.series = ids.id AND (r.night, r.taken, r.run_id) = (
  SELECT night, taken, run_id FROM series_runs WHERE series = ids.id ORDER BY night DESC, taken DESC, run_id DESC LIMIT 1)
CROSS JOIN series_nights n ON n.run_id = r.run_id
CROSS JOIN run_metrics rm ON rm.run_id = n.run_id
CROSS JOIN series_metrics sm ON (sm.benchmark, sm.of_cases, sm.metric_id) = (n.benchmark, n.of_cases, rm.metric_id)
WHERE ids.id = item_id(n.benchmark, metric, runner, n.of_cases, n.iterations NOT NULL AND NOT :as_measured);
