-- The frames of the :limit heaviest stacks, leaf first. Stacks that differ only in their lines stay apart.
DROP TABLE IF EXISTS temp.backtraces;
CREATE TEMP TABLE backtraces AS
WITH RECURSIVE
heaviest AS (
  SELECT row_number() OVER (ORDER BY self DESC, stack_id) AS rank, *, count(*) OVER () AS ranks
  FROM (SELECT stack_id, max(run_id) AS run_id, node_id AS id, sum(value) AS self FROM scope_samples
        WHERE stack_id <> 0 GROUP BY stack_id)
  ORDER BY rank LIMIT :limit),
up(rank, ranks, run_id, stack_id, id, self, above, node_id, usual) AS (
  SELECT rank, ranks, run_id, stack_id, h.id, self, 0, node_id, NULL FROM heaviest h CROSS JOIN stacks k ON k.id = stack_id
  UNION ALL
  SELECT rank, ranks, run_id, stack_id, up.id, self, above + 1, parent_id, call_line
  FROM up CROSS JOIN nodes n ON n.id = node_id
  WHERE parent_id < n.id)
SELECT rank, ranks, up.id, leaf.parent_id, stack_id, up.self, above, iif(leaf.function_id = 0, '<Other>', name) AS function,
       iif(leaf.function_id = 0, NULL,
           coalesce((SELECT path FROM paths WHERE id = stack_path(k.lines, above)), p.file)) AS file,
       iif(leaf.function_id = 0, NULL, stack_line(k.lines, above, usual, p.line)) AS line
FROM up
CROSS JOIN scope_tree leaf ON leaf.id = up.id
CROSS JOIN stacks k ON k.id = stack_id
CROSS JOIN nodes n ON n.id = up.node_id
CROSS JOIN functions f ON f.id = n.function_id
CROSS JOIN scope_places p ON (p.run_id, p.function_id) = (up.run_id, f.id)
WHERE iif(leaf.function_id = 0, above = 0, NOT :is_rebuilt OR rebuilt_level(n.id) <= leaf.level)
ORDER BY rank, above;

CREATE INDEX temp.backtraces_by_rank ON backtraces (rank);
