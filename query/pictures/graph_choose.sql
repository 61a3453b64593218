-- The :most nodes with the largest cost on either side. Self cost weighs more, or long chains of callers
-- would crowd out the functions that do the work. `choices` is how many there were.
CREATE TEMP TABLE graph_nodes AS
SELECT node, coalesce(min(function) FILTER (WHERE NOT is_base), min(function)) AS function, min(file_name) AS file_name,
       coalesce(min(function_id) FILTER (WHERE NOT is_base), min(function_id)) AS function_id,
       sum(self) FILTER (WHERE NOT is_base) AS self,
       sum(total) FILTER (WHERE NOT is_base) AS total,
       sum(total_min) FILTER (WHERE NOT is_base) AS total_min,
       min(total_kind) FILTER (WHERE NOT is_base) AS total_kind,
       sum(calls) FILTER (WHERE NOT is_base) AS calls,
       sum(self) FILTER (WHERE is_base) AS base_self,
       sum(total) FILTER (WHERE is_base) AS base_total,
       min(cycle) AS cycle, max(abs(coalesce(total, self) * 1.0) + abs(self * 3.0)) AS weight, count(*) OVER () AS choices
FROM graph_functions
GROUP BY node ORDER BY weight DESC, function, node LIMIT :most;
