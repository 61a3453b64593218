-- The tables of a comparison. An item is what is compared: a function, a path, a file or a module. Its id is a
-- hash of the names that stay the same from build to build.
DROP TABLE IF EXISTS temp.diff_costs;
DROP TABLE IF EXISTS temp.diff_verdicts;

CREATE TEMP TABLE diff_costs (
  id INTEGER PRIMARY KEY, run, is_new, item, function_id, self, total, calls,
  parent_id, parent_item); -- of a path: the row and the item of the path that calls it

-- The items that changed by more than chance explains; docs/regressions.md says how that is decided. For a report
-- of a few rows it is a shortlist: it also has, with no verdict, the other items that changed most.
CREATE TEMP TABLE diff_verdicts (item INTEGER PRIMARY KEY, verdict, via_id);
