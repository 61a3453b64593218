-- The runs of :series in order, with their costs as outlines, and what to multiply those by. With :in_full no function
-- is left out. A run in a unit that does not convert has no whole.
SELECT night, w.run_id, commit_hash,
       EXISTS (SELECT 1 FROM series_nights n
               WHERE (benchmark, n.night) = ((SELECT benchmark FROM series WHERE id = :series), w.night) AND is_accepted),
       per_work * iif(p.run_id IS NULL, factor * conversion, 1), per_work,
       per_work * w.total * conversion,
       per_work * coalesce(p.self, w.total * conversion),
       per_work * coalesce(p.total, w.total * conversion),
       per_work * period * conversion,
       CASE WHEN p.run_id NOT NULL THEN
              (SELECT outline_of(function_id, self, total, calls, iif(:in_full, 0, p.total), :is_exact) FROM series_costs
               WHERE (series, run_id) = (:series, w.run_id) AND function_id NOT NULL)
            WHEN :of_cases THEN
              (SELECT outline_of(item, cost * 1.0 / w.conversion, NULL, NULL, 0, 0) FROM series_case_costs
               WHERE (series, night, run_id) = (:series, w.night, w.run_id))
            WHEN o.metric_id = stored_id AND NOT :in_full THEN o.costs
            ELSE (SELECT outline_of(function_id, self, total, calls, iif(:in_full, 0, w.total * 1.0 / factor), :is_exact)
                  FROM function_costs WHERE (run_id, metric_id) = (w.run_id, stored_id)) END,
       iif(p.run_id IS NULL, stored_id, NULL),
       (SELECT count(*) FROM gaps
        WHERE benchmark = (SELECT benchmark FROM series WHERE id = :series) AND unixepoch(until_at) < w.taken)
FROM series_weights w
LEFT JOIN series_costs p ON (p.series, p.run_id) = (:series, w.run_id) AND p.function_id IS NULL
LEFT JOIN run_outlines o ON o.run_id = w.run_id
WHERE w.series = :series
ORDER BY night, taken, tiebreak, w.run_id;
