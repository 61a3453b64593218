-- What each frame of flame_paths costs in the scope, however narrow it is there.
WITH RECURSIVE matched(id, frame, self, total) AS (
  SELECT NULL, 0, 0, 0
  UNION ALL
  SELECT child.id, path.frame, child.self, child.total
  FROM matched
  CROSS JOIN scope_tree child ON child.parent_id IS matched.id
  CROSS JOIN flame_paths path
    ON path.parent = matched.frame
   AND path.leader = coalesce((SELECT leader_id FROM series_aliases WHERE (series, function_id) = (1, child.function_id)),
                              child.function_id))
SELECT frame, total(self), total(total) FROM matched WHERE frame > 0 GROUP BY frame;
