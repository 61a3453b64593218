-- A path in one run. It takes the run, is_new and per_work; the node, its parent, its item and its function; and its
-- self cost, total and calls.
INSERT INTO diff_costs (run, is_new, id, parent_id, item, function_id, self, total, calls)
VALUES (?1, ?2, ?1 << 32 | ?4, ?1 << 32 | ?5, ?6, ?7, ?8 * ?3, ?9 * ?3, ?10 * ?3);
