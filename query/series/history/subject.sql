-- What the history is of, for its title.
SELECT max(functions), count(*), count(DISTINCT run), count(DISTINCT metric), group_concat(DISTINCT metric),
       min(unit), (SELECT min(benchmark) FROM series_rules JOIN series_metrics USING (benchmark)), min(per_iteration)
FROM watched_costs JOIN series ON id = series;
