-- An outline leaves out the total of a small subtree. So its cost on the cheaper side of a change is looked up.
WITH looked_up (number, cost) AS (
  SELECT c.rowid, (
    SELECT avg(per_work * conversion * factor * (
             SELECT total(k.total) FROM functions f CROSS JOIN function_costs k
             WHERE f.key = c.subject AND f.file_name IS c.file_name
               AND (k.run_id, k.metric_id, k.function_id) = (w.run_id, stored_id, f.id)))
    FROM series_weights w
    WHERE w.series = c.series AND w.run_id > 0
      AND night BETWEEN (SELECT night FROM series_nights WHERE run_id = iif(change > 0, first_run, until))
                    AND (SELECT night FROM series_nights WHERE run_id = iif(change > 0, good_run, last_run)))
  FROM series_changes c WHERE scope = 'subtree' AND is_live)
UPDATE series_changes
SET base = iif(change > 0 AND cost > 1.01 * coalesce(base, 0), cost, base),
    new = iif(change < 0 AND cost > 1.01 * coalesce(new, 0), cost, new)
FROM looked_up WHERE number = series_changes.rowid;
