-- Gives one node to the functions that the comparison takes as one.
UPDATE graph_functions AS f SET node = leader_id FROM series_aliases a WHERE f.is_base IN (0, 1) AND a.function_id = f.function_id;
