-- Groups by file or by module, as :by says. For their totals, each frame of the tree stands for its group, so
-- that a stack counts once however many of the group's functions it holds. A graph has no stacks to do that with.
DROP TABLE IF EXISTS temp.members;
DROP TABLE IF EXISTS temp.groups;
CREATE TEMP TABLE members (function_id INTEGER PRIMARY KEY, group_id INTEGER, name, self, calls);
CREATE TEMP TABLE groups (id INTEGER PRIMARY KEY, name, self, total, calls);

INSERT INTO members
SELECT function_id, dense_rank() OVER (ORDER BY name), name, self, calls
FROM (SELECT function_id, coalesce(iif(:by = 'file', file, module), iif(:names_unknown, '(unknown)', NULL)) AS name, self, calls
      FROM scope_flat);

INSERT INTO groups SELECT group_id, name, sum(self), NULL, sum(calls) FROM members GROUP BY group_id;

CREATE TEMP VIEW scope_groups AS
SELECT coalesce(name, '') AS id, name, name AS file, name AS module, NULL AS line, self, total, total AS total_min,
       iif(total IS NULL, 'none', (SELECT kind FROM groups_kind)) AS total_kind, calls, NULL AS cycle, NULL AS function_id
FROM groups;
