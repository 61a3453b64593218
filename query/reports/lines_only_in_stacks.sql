-- Whether the stacks know the lines of calls that the edges do not.
SELECT EXISTS (SELECT 1 FROM scope_frames WHERE callee_id AND line) AND NOT EXISTS (SELECT 1 FROM scope_edges WHERE line);
