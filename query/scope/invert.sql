-- The tree upside down. The inner call loads it, and the outer one turns it.
DROP TABLE IF EXISTS temp.scope_inverted;
CREATE TEMP TABLE scope_inverted AS
SELECT invert_tree(rebuild_tree(0, id, parent_id, function_id, id, self, NULL), :least, :most_levels) AS nodes
FROM scope_tree;
