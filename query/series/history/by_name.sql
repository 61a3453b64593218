-- Watches the functions whose key is :text or :key, the key of a name; or else, for NAME@FILE, those of a pair
-- [key, FILE] in :splits that have that file in some run of the series.
INSERT INTO watched SELECT id FROM functions WHERE key IN (:text, :key);

INSERT OR IGNORE INTO watched
SELECT f.id FROM json_each(:splits) s CROSS JOIN functions f ON f.key = s.value ->> 0
WHERE NOT EXISTS (SELECT 1 FROM functions WHERE key IN (:text, :key))
  AND (is_name_at(f.key || '@' || (s.value ->> 1), f.key, f.file, f.id) OR EXISTS (
         SELECT 1 FROM series_nights n CROSS JOIN run_functions r ON (r.run_id, r.function_id) = (n.run_id, f.id)
         CROSS JOIN paths p ON p.id = file_id WHERE is_name_at(f.key || '@' || (s.value ->> 1), f.key, path, f.id)));

-- Of several metrics that nobody asked for, it is the latest that has them.
DELETE FROM series WHERE is_superseded OR of_cases;
DELETE FROM series WHERE benchmark IN (SELECT benchmark FROM series_rules WHERE NOT :has_metrics) AND metric <> (
  SELECT metric FROM series s
  ORDER BY EXISTS (SELECT 1 FROM series_runs r CROSS JOIN watched CROSS JOIN function_costs c
                   WHERE r.series = s.id AND (c.run_id, c.metric_id, c.function_id) = (r.run_id, stored_id, watched.id)) DESC,
           last_night DESC, last_taken DESC, last_run DESC, metric LIMIT 1);
