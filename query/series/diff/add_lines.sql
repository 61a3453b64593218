-- Adds the scope's lines to the comparison. A line is the same in two runs if its anchor is; or without one, if it is as
-- far below the start of its function; or if that is unknown, if it has the same number. Cost with no line has a row too.
INSERT INTO diff_costs (run, is_new, item, function_id, self, total, file, line, source)
SELECT :run, :is_new,
       item_id(coalesce(leader_id, l.function_id),
               CASE WHEN anchor NOT NULL THEN anchor WHEN l.file IS n.file THEN l.line - coalesce(n.line, 0)
                    ELSE l.line || '@' || replace(l.file, rtrim(l.file, replace(l.file, '/', '')), '') END),
       l.function_id, self * :per_work, iif(:has_totals, total * :per_work, NULL), l.file, l.line, source
FROM scope_lines l LEFT JOIN scope_names n USING (function_id)
LEFT JOIN series_aliases a ON (a.series, a.function_id) = (1, l.function_id)
LEFT JOIN diff_anchors d ON (d.file, d.line) = (l.file, l.line);

-- Cost can move only between the lines of one function.
INSERT INTO diff_calls
SELECT run, item_id('function', coalesce(leader_id, c.function_id)), item, self
FROM diff_costs c LEFT JOIN series_aliases a ON (a.series, a.function_id) = (1, c.function_id) WHERE run = :run;
