-- Room for a flame graph's nodes, and for the frames of a comparison, which are paths of keys.
DROP TABLE IF EXISTS temp.flame_nodes;
DROP TABLE IF EXISTS temp.flame_paths;

CREATE TEMP TABLE flame_nodes (id INTEGER, parent_id INTEGER, function_id INTEGER, self, total);

CREATE TEMP TABLE flame_paths ( -- A root's parent is 0.
  parent INTEGER, key TEXT, frame INTEGER, PRIMARY KEY (parent, key)) WITHOUT ROWID;
