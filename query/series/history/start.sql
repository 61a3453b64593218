-- The functions that a history adds up, and its rows.
DROP TABLE IF EXISTS temp.watched;
DROP TABLE IF EXISTS temp.watched_costs;

CREATE TEMP TABLE watched (id INTEGER PRIMARY KEY);
CREATE TEMP TABLE watched_costs (series, run, night, whole, functions, self, total, calls);
