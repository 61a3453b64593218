-- Puts a stored tree into rebuilt_tree.
DROP TABLE IF EXISTS temp.diff_loaded;
CREATE TEMP TABLE diff_loaded AS
SELECT rebuild_tree(0, id, parent_id, function_id, id, self, calls) AS nodes FROM scope_tree;
