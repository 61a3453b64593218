-- Watches the cases that :text names. Of several metrics that nobody asked for, it is the first that has them.
INSERT INTO watched SELECT (1 << 40) + id FROM cases WHERE is_case_named(name, package, :text);

DELETE FROM series WHERE NOT of_cases OR NOT EXISTS (SELECT 1 FROM series_case_costs WHERE series = series.id AND item IN watched);
DELETE FROM series WHERE NOT :has_metrics AND metric <> (SELECT metric FROM series ORDER BY metric <> 'time', metric);
