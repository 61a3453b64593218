-- The frames of the :limit heaviest stacks, leaf first. Stacks that differ only in their lines stay apart.
DROP TABLE IF EXISTS temp.heaviest;
DROP TABLE IF EXISTS temp.line_items;
DROP TABLE IF EXISTS temp.backtraces;

CREATE TEMP TABLE heaviest AS
SELECT row_number() OVER (ORDER BY self DESC, stack_id) AS rank, *, count(*) OVER () AS ranks
FROM (SELECT stack_id, max(run_id) AS run_id, node_id AS id, sum(value) AS self FROM scope_samples
      WHERE stack_id <> 0 GROUP BY stack_id)
ORDER BY rank LIMIT :limit;

-- The items of stacks.lines that are not empty, by how far their frame is above the leaf.
CREATE TEMP TABLE line_items (stack_id INTEGER, above INTEGER, item, PRIMARY KEY (stack_id, above)) WITHOUT ROWID;
INSERT INTO line_items
SELECT stack_id, key, value
FROM heaviest CROSS JOIN stacks k ON k.id = stack_id CROSS JOIN json_each('["' || replace(lines, ',', '","') || '"]')
WHERE value <> '';

CREATE TEMP TABLE backtraces AS
WITH RECURSIVE up(rank, ranks, run_id, stack_id, id, self, has_lines, above, node_id, usual) AS (
  SELECT rank, ranks, run_id, stack_id, h.id, self, lines IS NOT NULL, 0, node_id, NULL
  FROM heaviest h CROSS JOIN stacks k ON k.id = stack_id
  UNION ALL
  SELECT rank, ranks, run_id, stack_id, up.id, self, has_lines, above + 1, parent_id, iif(has_lines, call_line, NULL)
  FROM up CROSS JOIN nodes n ON n.id = node_id
  WHERE parent_id < n.id)
SELECT rank, ranks, up.id, leaf.parent_id, up.stack_id, up.self, up.above,
       iif(leaf.function_id = 0, '<Other>', name) AS function, iif(leaf.function_id = 0, 0, f.id) AS function_id,
       CASE WHEN leaf.function_id = 0 THEN NULL
            WHEN instr(item, '@') THEN (SELECT path FROM paths WHERE id = substr(item, instr(item, '@') + 1))
            ELSE p.file END AS file,
       CASE WHEN leaf.function_id = 0 THEN NULL
            WHEN instr(item, '@') THEN nullif(CAST(item AS INTEGER), 0)
            ELSE nullif(nullif(coalesce(item, usual), '-') + coalesce(p.line, 0), 0) END AS line
FROM up
CROSS JOIN scope_tree leaf ON leaf.id = up.id
CROSS JOIN nodes n ON n.id = up.node_id
CROSS JOIN functions f ON f.id = n.function_id
CROSS JOIN scope_places p ON (p.run_id, p.function_id) = (up.run_id, f.id)
LEFT JOIN line_items i ON (i.stack_id, i.above) = (+up.stack_id, +up.above)
WHERE iif(leaf.function_id = 0, up.above = 0, NOT :is_rebuilt OR rebuilt_level(n.id) <= leaf.level)
ORDER BY rank, up.above;

CREATE INDEX temp.backtraces_by_rank ON backtraces (rank);
