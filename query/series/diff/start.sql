-- The costs of what is compared, run by run, each multiplied by its run's weight. An item is a function, a path, a
-- line, a file or a module. A function's is the id of its leader in series_aliases, and any other's is a hash.
DROP VIEW IF EXISTS temp.diff_links;
DROP TABLE IF EXISTS temp.diff_costs;
DROP TABLE IF EXISTS temp.diff_calls;
DROP TABLE IF EXISTS temp.diff_anchors;

CREATE TEMP TABLE diff_costs (
  id INTEGER PRIMARY KEY, run, is_new, item, function_id, self, total, calls,
  parent_id, parent_item, -- of a path: the row and the item of the path that calls it
  file, line, source);    -- of a line

CREATE TEMP TABLE diff_anchors (file, line, anchor, source, PRIMARY KEY (file, line)) WITHOUT ROWID;

CREATE TEMP TABLE diff_calls (run, caller, callee, cost);

CREATE TEMP VIEW diff_links AS
SELECT * FROM diff_calls
UNION ALL
SELECT run, parent_item, item, total FROM diff_costs WHERE parent_id NOT NULL;
