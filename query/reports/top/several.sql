-- Several metrics, which are in top_costs. The groups are ranked as top.sql ranks them, by the first metric.
WITH ranked AS (
  SELECT id, row_number() OVER (
    ORDER BY CASE :sort WHEN 'self' THEN iif(:per_call, self * 1.0 / calls, self)
                        WHEN 'total' THEN iif(:per_call, total * 1.0 / calls, total) WHEN 'calls' THEN calls END DESC,
             iif(:sort = 'name', NULL, total) DESC, name, id) AS position
  FROM (SELECT id, name, calls, min(place), iif(place = 0, self, 0) AS self, iif(place = 0, total, 0) AS total
        FROM top_costs GROUP BY id)
  WHERE :least IS NULL OR CASE :sort WHEN 'total' THEN total WHEN 'calls' THEN calls ELSE self END >= :least)
SELECT name AS function, name AS thread, name AS rank, file, module, line, metric, unit,
       self, total, total_min, total_kind, calls,
       cycle, self * 1.0 / calls AS self_per_call, total * 1.0 / calls AS total_per_call,
       self * 1.0 / whole AS self_share, total * 1.0 / whole AS total_share,
       function_id, position, place, (SELECT count(*) FROM ranked) AS positions
FROM ranked JOIN top_costs USING (id)
WHERE position > :skip AND position - :skip <= :limit
ORDER BY position, place;
