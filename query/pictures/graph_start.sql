-- Room for the functions and calls of both sides of a call graph. `is_base` tells the sides apart.
DROP TABLE IF EXISTS temp.graph_functions;
DROP TABLE IF EXISTS temp.graph_calls;
DROP TABLE IF EXISTS temp.graph_nodes;

CREATE TEMP TABLE graph_functions (
  is_base INTEGER, function_id INTEGER, node INTEGER, function, key, file_name,
  self, total, total_min, total_kind, calls, cycle, cycle_total, cycle_total_kind,
  PRIMARY KEY (is_base, function_id)) WITHOUT ROWID;

CREATE TEMP TABLE graph_calls (is_base INTEGER, caller_id INTEGER, callee_id INTEGER, calls, cost,
                               PRIMARY KEY (is_base, callee_id, caller_id)) WITHOUT ROWID;
