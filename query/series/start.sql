-- The tables of a question about series. docs/regressions.md says what a series, a night and a finding are.
DROP VIEW IF EXISTS temp.series_case_costs;
DROP VIEW IF EXISTS temp.series_weights;
DROP TABLE IF EXISTS temp.series_rules;
DROP TABLE IF EXISTS temp.series_nights;
DROP TABLE IF EXISTS temp.series_metrics;
DROP TABLE IF EXISTS temp.series_runs;
DROP TABLE IF EXISTS temp.series;
DROP TABLE IF EXISTS temp.series_costs;
DROP TABLE IF EXISTS temp.series_calls;
DROP TABLE IF EXISTS temp.series_loose;
DROP TABLE IF EXISTS temp.series_aliases;
DROP TABLE IF EXISTS temp.series_verdicts;
DROP TABLE IF EXISTS temp.series_changes;
DROP TABLE IF EXISTS temp.series_log;

CREATE TEMP TABLE series_rules ( -- Each benchmark's settings. Percentages are fractions here.
  benchmark TEXT PRIMARY KEY, min_change, window_size, max_slowdown, max_age, split_by, must_see, metrics, baseline,
  ignored, is_retired, has_tied_cases);

CREATE TEMP TABLE series_nights ( -- Each run's night: a number that sorts by time. A run that is not stored is below 0.
  run_id INTEGER PRIMARY KEY, benchmark, night, taken, tiebreak, commit_hash, runner, of_cases, iterations, is_accepted,
  tied_run, tied_case); -- the results that a profile goes with

CREATE TEMP TABLE series_metrics ( -- The metrics that are judged.
  benchmark, of_cases INTEGER, metric_id INTEGER, metric, PRIMARY KEY (benchmark, of_cases, metric_id)) WITHOUT ROWID;

CREATE TEMP TABLE series_runs ( -- The first run of a night stands for it.
  series INTEGER, -- Without the type, a join with series.id could not use the key.
  night, taken, tiebreak, run_id, unit, word_bytes, stored_id, factor, total, period, iterations, commit_hash,
  PRIMARY KEY (series, night, taken, tiebreak, run_id)) WITHOUT ROWID;

CREATE TEMP TABLE series (
  id INTEGER PRIMARY KEY, benchmark, metric, runner, of_cases, per_iteration, unit, kind, is_memory, last_night,
  last_run, last_taken,
  is_superseded, -- Later runs have --iterations where its own have none, or the other way round.
  is_current,    -- Its last night is the one that is judged.
  is_rate);      -- Higher is better.

-- The costs and calls of the runs that are filtered or not stored, in the series' unit. The row with no function
-- has what the filters leave, and what shares are of.
CREATE TEMP TABLE series_costs (series INTEGER, run_id INTEGER, function_id INTEGER, self, total, calls);
CREATE INDEX temp.series_costs_by_run ON series_costs (series, run_id, function_id);
CREATE TEMP TABLE series_calls (series INTEGER, run_id INTEGER, caller_id INTEGER, callee_id INTEGER, cost,
                                PRIMARY KEY (series, run_id, caller_id, callee_id)) WITHOUT ROWID;
CREATE TEMP TABLE series_loose (id INTEGER PRIMARY KEY, name, key, file, file_name, module); -- Their functions.

-- What each run weighs. `conversion` leads to the series' unit, and `per_work` from there to one iteration.
CREATE TEMP VIEW series_weights AS
SELECT r.*, iif(r.unit = s.unit, 1, unit_factor(r.unit, s.unit, word_bytes)) AS conversion,
       iif(s.per_iteration, 1.0 / iterations, 1) AS per_work
FROM series_runs r CROSS JOIN series s ON s.id = r.series;

-- The results of the cases, as items whose ids no function has. More of a `cost` is always worse.
CREATE TEMP VIEW series_case_costs AS
SELECT w.series, night, w.run_id, (1 << 40) + case_id AS item, name, package, value * conversion AS value,
       iif(is_rate, 1.0 / value, value * conversion) AS cost
FROM series s CROSS JOIN series_weights w ON w.series = s.id
CROSS JOIN case_values v ON (v.run_id, v.metric_id) = (w.run_id, stored_id) LEFT JOIN cases c ON c.id = case_id
WHERE of_cases AND (value > 0 OR NOT is_rate)
UNION ALL
SELECT series, last_night, run_id, function_id, name, file, iif(is_rate, 1.0 / self, self), self
FROM series s CROSS JOIN series_costs ON series = s.id CROSS JOIN series_loose l ON l.id = function_id WHERE of_cases;

-- judge_series() and compare_sides() fill the rest.
CREATE TEMP TABLE series_aliases ( -- The functions that are another one, under a drifting name or in another file.
  series INTEGER, function_id INTEGER, leader_id INTEGER, PRIMARY KEY (series, function_id)) WITHOUT ROWID;

CREATE TEMP TABLE series_verdicts ( -- What the last night could have shown, and how the whole run did.
  series INTEGER PRIMARY KEY, has_too_few_runs, baseline_runs, scale, base, new, detectable, longer, quantum, items,
  left_out); -- runs in a unit that does not convert

CREATE TEMP TABLE series_changes (
  series, record, is_live, scope, subject, function_id, function, file, file_name, module, kind, shape,
  first_run, good_run, since, until, last_run, base, new, latest, change, moved, via_id, via, is_new, is_fixed,
  before_level, after_level);

CREATE TEMP TABLE series_log (judged, doubt); -- A doubt is of a name in a filter.
