-- How many rows nodes.sql has without a limit. Only a part of the tree takes a walk.
WITH RECURSIVE walk(id, depth) AS (
  SELECT id, 0 FROM listed_roots CROSS JOIN listed_tree USING (id) WHERE :least IS NULL OR total >= :least
  UNION ALL
  SELECT child.id, depth + 1 FROM walk CROSS JOIN listed_tree child ON child.parent_id = walk.id
  WHERE depth < :max_level AND (:least IS NULL OR child.total >= :least))
SELECT CASE WHEN :is_part THEN (SELECT count(*) FROM walk)
            WHEN :is_stored THEN (SELECT coalesce(sum(above + 1), 0) FROM scope_runs CROSS JOIN chain_costs USING (run_id, metric_id))
            ELSE (SELECT count(*) FROM listed_tree) END;
