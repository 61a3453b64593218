-- Groups by the line that was being executed. The totals hold only if :has_totals.
DROP TABLE IF EXISTS temp.groups;
CREATE TEMP TABLE groups AS
SELECT function_id, file, line, self, iif(:has_totals, total, NULL) AS total FROM scope_lines
UNION ALL -- <Other> is in no stored stack.
SELECT function_id, NULL, NULL, self, iif(:has_totals, total, NULL) FROM scope_sums WHERE function_id = 0;

CREATE TEMP VIEW scope_groups AS
SELECT json_array(function_id, g.file, g.line) AS id, coalesce(function, '<Other>') AS name,
       g.file, module, g.line, self, total,
       total AS total_min, iif(total IS NULL, 'none', (SELECT kind FROM groups_kind)) AS total_kind, NULL AS calls, NULL AS cycle, function_id
FROM groups g LEFT JOIN scope_names USING (function_id);
