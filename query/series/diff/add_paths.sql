-- Adds the scope's call paths to the comparison. They are in rebuilt_tree.
INSERT INTO diff_trees VALUES (:run, :is_new, :per_work, packed_tree());
