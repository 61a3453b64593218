-- The costs of what is compared, run by run, each multiplied by its run's weight. An item is a function, a path, a
-- line, a file or a module. A function's is the id of its leader in series_aliases, and any other's is a hash.
DROP TABLE IF EXISTS temp.diff_trees;
DROP TABLE IF EXISTS temp.diff_costs;
DROP TABLE IF EXISTS temp.diff_calls;
DROP TABLE IF EXISTS temp.diff_anchors;

CREATE TEMP TABLE diff_costs (
  id INTEGER PRIMARY KEY, run, is_new, item, function_id, self, total, calls,
  parent_id,           -- of a path: the row of the path that calls it
  file, line, source); -- of a line

-- Each run's paths. compare_sides() adds those that can be shown to diff_costs.
CREATE TEMP TABLE diff_trees (run INTEGER PRIMARY KEY, is_new, per_work, tree);

CREATE TEMP TABLE diff_anchors (file, line INTEGER, anchor, source, PRIMARY KEY (file, line)) WITHOUT ROWID;

CREATE TEMP TABLE diff_calls (run, caller, callee, cost);
