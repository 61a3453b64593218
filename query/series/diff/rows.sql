-- The comparison's rows: the :limit that matter most, by falling growth. Costs are means over the runs of
-- each side; :scale is the common factor that the verdicts took out.
WITH verdicts AS MATERIALIZED (
  SELECT function_id AS judged, change AS left_over, moved, via_id,
         CASE kind WHEN 'regression' THEN 'regressed' WHEN 'improvement' THEN 'improved' ELSE kind END AS verdict
  FROM series_changes WHERE kind NOT NULL AND scope IN ('function', 'run')),
sums AS (
  SELECT item, coalesce(max(iif(is_new, function_id, NULL)), max(function_id)) AS function_id, max(id) AS row_id,
         sum(iif(is_new, NULL, self)) * :per_base_run AS base, sum(iif(is_new, self, NULL)) * :per_new_run AS new,
         sum(iif(is_new, NULL, total)) * :per_base_run AS base_total,
         sum(iif(is_new, total, NULL)) * :per_new_run AS new_total,
         sum(iif(is_new, NULL, calls)) * :per_base_run AS base_calls,
         sum(iif(is_new, calls, NULL)) * :per_new_run AS new_calls
  FROM diff_costs WHERE NOT :has_shortlist OR item IS NULL OR item IN (SELECT function_id FROM series_changes)
  GROUP BY item),
chosen AS MATERIALIZED (
  SELECT *, iif(:by_total, delta_total, delta) AS growth
  FROM (SELECT *, coalesce(new, 0) - coalesce(base, 0) AS delta,
               iif(coalesce(new_total, base_total) IS NULL, NULL, coalesce(new_total, 0) - coalesce(base_total, 0))
                 AS delta_total
        FROM sums LEFT JOIN verdicts ON judged IS item)
  ORDER BY verdict IS NULL, abs(growth) DESC, item LIMIT :limit),
named AS (
  SELECT chosen.*, function, coalesce(last.file, n.file) AS file, module, last.line, last.source,
         iif(:by = 'path',
             (WITH RECURSIVE up (level, parent_id, function_id) AS (
                SELECT 0, parent_id, function_id FROM diff_costs WHERE id = chosen.row_id
                UNION ALL
                SELECT level + 1, n.parent_id, n.function_id FROM up CROSS JOIN diff_costs n ON n.id = up.parent_id)
              SELECT group_concat(replace(name, ';', ':'), ';')
              FROM (SELECT coalesce(name, '<Other>') AS name
                    FROM up LEFT JOIN functions ON id = function_id ORDER BY level DESC)), NULL) AS path
  FROM chosen LEFT JOIN scope_names n USING (function_id) LEFT JOIN diff_costs last ON last.id = row_id)
SELECT coalesce(verdict, 'unchanged') AS verdict, base, new, delta,
       coalesce(left_over, coalesce(new, 0) / :scale - coalesce(base, 0)) / :total AS change,
       nullif(moved, 0) / :total AS moved,
       base_total, new_total, delta_total, base_calls, new_calls,
       iif(function_id IS NULL, NULL, coalesce(function, '<Other>')) AS function, path, file, module, line, source,
       function_id,
       (SELECT CASE :by WHEN 'file' THEN file WHEN 'module' THEN module ELSE function END
        FROM scope_names
        WHERE function_id = iif(:by = 'function', via_id,
                                (SELECT max(function_id) FROM diff_costs WHERE via_id NOT NULL AND item = via_id))) AS via
FROM named
ORDER BY growth DESC, function, file, path, line;
