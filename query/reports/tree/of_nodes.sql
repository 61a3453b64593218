-- The tree that is listed. `place` orders a node among its siblings: the heaviest comes first.
DROP VIEW IF EXISTS temp.listed_tree;
CREATE TEMP VIEW listed_tree AS
SELECT id, parent_id, function_id, level, self, total, calls, -total AS place FROM scope_tree;
