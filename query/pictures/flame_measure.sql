-- What each frame of flame_paths costs in the scope, however narrow it is there. A node that is no frame ends its walk.
WITH RECURSIVE matched(id, frame, self, total) AS (
  SELECT NULL, 0, 0, 0
  UNION ALL
  SELECT child.id,
         (SELECT path.frame FROM flame_paths path
          WHERE path.parent = matched.frame
            AND path.leader = coalesce((SELECT leader_id FROM series_aliases a WHERE (series, a.function_id) = (1, +child.function_id)),
                                       child.function_id)),
         child.self, child.total
  FROM matched CROSS JOIN scope_tree child ON child.parent_id IS matched.id
  WHERE matched.frame NOT NULL)
SELECT frame, total(self), total(total) FROM matched WHERE frame > 0 GROUP BY frame;
