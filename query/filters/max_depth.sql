-- --max-depth: keeps the :number frames nearest the root. Each deeper one hands its cost to its caller.
WITH RECURSIVE kept(id, parent_id, function_id, depth, self, calls) AS (
  SELECT id, NULL, function_id, 1, self, calls FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, kept.id, child.function_id, depth + 1, child.self, child.calls
  FROM kept CROSS JOIN scope_tree child ON child.parent_id = kept.id
  WHERE depth < :number)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, heir, self, calls)
FROM (SELECT id, parent_id, function_id, id AS heir, self, calls FROM kept
      UNION ALL
      SELECT id, parent_id, function_id, parent_id, self, NULL FROM scope_tree WHERE level >= :number);
