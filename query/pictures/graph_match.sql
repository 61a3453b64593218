-- Gives one node to the functions that the comparison takes as one.
UPDATE graph_functions SET node = leader_id FROM series_aliases a WHERE a.function_id = graph_functions.function_id;
