-- The two nights of a finding. An item is a function, or the leader of its aliases.
DROP TABLE IF EXISTS temp.blame_costs;
DROP TABLE IF EXISTS temp.blame_calls;
DROP TABLE IF EXISTS temp.blame_seeds;

CREATE TEMP TABLE blame_costs (item, side, function_id, key, file, file_name, module, line, self);
CREATE TEMP TABLE blame_calls (caller INTEGER, callee, side, file, line, cost, calls);
CREATE INDEX temp.blame_calls_by_caller ON blame_calls (caller);
CREATE TEMP TABLE blame_seeds (item INTEGER PRIMARY KEY, growth);
