-- What the filters share.
DROP TABLE IF EXISTS temp.matches;
DROP TABLE IF EXISTS temp.matched_nodes;
DROP TABLE IF EXISTS temp.removed;
DROP TABLE IF EXISTS temp.filter_steps;
CREATE TEMP TABLE matches (function_id INTEGER PRIMARY KEY);       -- the functions that the current filter is about
CREATE TEMP TABLE matched_nodes (id, parent_id, function_id, self, calls);
CREATE TEMP TABLE removed (id INTEGER PRIMARY KEY, shown INTEGER); -- frames that it removes, and the one above each
CREATE TEMP TABLE filter_steps (nodes);                            -- the size of the tree after each filter
