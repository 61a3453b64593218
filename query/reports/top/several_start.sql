-- Room for the groups of each metric, which several.sql ranks.
DROP TABLE IF EXISTS temp.top_costs;
CREATE TEMP TABLE top_costs (place, metric, unit, whole, -- The rest are the columns of scope_groups.
                             id, name, file, module, line, self, total, total_min, total_kind, calls, cycle, function_id);
