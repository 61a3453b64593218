-- Room for a flame graph's nodes, and for the frames of a comparison, which are paths of leaders.
DROP TABLE IF EXISTS temp.flame_nodes;
DROP TABLE IF EXISTS temp.flame_paths;

CREATE TEMP TABLE flame_nodes (id INTEGER, parent_id INTEGER, function_id INTEGER, self, total);

CREATE TEMP TABLE flame_paths ( -- A root's parent is 0.
  parent INTEGER, leader INTEGER, frame INTEGER, PRIMARY KEY (parent, leader)) WITHOUT ROWID;

CREATE TEMP TABLE IF NOT EXISTS series_aliases (series, function_id, leader_id); -- A comparison makes its own.
