-- What the watched functions cost in each run of :series, or of every series; with :is_whole, what the run does.
INSERT INTO watched_costs
SELECT w.series, w.run_id, night, per_work * w.total * conversion, iif(:is_whole, 1, count(c.function_id) + count(p.function_id)),
       per_work * iif(:is_whole, coalesce(k.self, w.total * conversion), coalesce(sum(p.self), sum(c.self) * factor * conversion)),
       per_work * coalesce(sum(p.total), sum(c.total) * factor * conversion), per_work * coalesce(sum(p.calls), sum(c.calls))
FROM series_weights w
LEFT JOIN series_costs k ON (k.series, k.run_id) = (w.series, w.run_id) AND k.function_id IS NULL
LEFT JOIN watched
LEFT JOIN series_costs p ON (p.series, p.run_id, p.function_id) = (w.series, w.run_id, watched.id)
LEFT JOIN function_costs c ON k.run_id IS NULL AND (c.run_id, c.metric_id, c.function_id) = (w.run_id, stored_id, watched.id)
WHERE w.series IN (SELECT id FROM series WHERE (id = :series) IS NOT FALSE AND NOT of_cases) AND conversion NOT NULL
GROUP BY w.series, night, taken, tiebreak, w.run_id;
