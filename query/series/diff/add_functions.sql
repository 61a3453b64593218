-- Adds the functions of all the runs to the comparison; with :has_shortlist only those in series_changes.
WITH shortlist (function_id) AS MATERIALIZED (
  SELECT function_id FROM series_changes
  UNION
  SELECT function_id FROM series_aliases WHERE leader_id IN (SELECT function_id FROM series_changes)),
costs AS (
  SELECT place, is_new, per_work, function_id, self * factor * conversion AS self, c.total * factor * conversion AS total, calls
  FROM series_shares s CROSS JOIN function_costs c ON (c.run_id, c.metric_id) = (s.run_id, stored_id)
  WHERE NOT :is_filtered AND NOT :has_shortlist
  UNION ALL
  SELECT place, is_new, per_work, function_id, self * factor * conversion, c.total * factor * conversion, calls
  FROM series_shares s CROSS JOIN shortlist CROSS JOIN function_costs c USING (function_id)
  WHERE (c.run_id, c.metric_id) = (s.run_id, stored_id) AND NOT :is_filtered AND :has_shortlist
  UNION ALL
  SELECT place, is_new, per_work, function_id, self, c.total, calls
  FROM series_shares s CROSS JOIN series_costs c ON (c.series, c.run_id) = (1, s.run_id)
  WHERE function_id NOT NULL AND (NOT :has_shortlist OR function_id IN shortlist))
INSERT INTO diff_costs (run, is_new, item, function_id, self, total, calls)
SELECT place, is_new, coalesce(leader_id, c.function_id), c.function_id, self * per_work, total * per_work, calls * per_work
FROM costs c LEFT JOIN series_aliases a ON (a.series, a.function_id) = (1, c.function_id);
