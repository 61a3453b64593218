-- What the statistics find in a history. docs/regressions.md says how.
DROP TABLE IF EXISTS temp.findings;
CREATE TEMP TABLE findings (benchmark, run, metric, unit, verdict, shape, base, new, change, function, file, other_run, via);
