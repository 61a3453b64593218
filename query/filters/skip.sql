-- --skip: removes :number frames from the root end. A stack with no more than that becomes <Other>.
WITH RECURSIVE skipped(id, parent_id, function_id, depth, self) AS (
  SELECT id, NULL, function_id, 1, self FROM scope_tree WHERE parent_id IS NULL
  UNION ALL
  SELECT child.id, child.parent_id, child.function_id, depth + 1, child.self
  FROM skipped CROSS JOIN scope_tree child ON child.parent_id = skipped.id
  WHERE depth < :number)
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, id, parent_id, function_id, heir, self, calls)
FROM (SELECT id, parent_id, function_id, NULL AS heir, self, NULL AS calls FROM skipped
      UNION ALL
      SELECT id, iif(level = :number, NULL, parent_id), function_id, id, self, calls
      FROM scope_tree WHERE level >= :number);
