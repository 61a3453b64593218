-- The tree without the frames in `removed`.
INSERT INTO filter_steps
SELECT rebuild_tree(:is_rebuilt, node.id, iif(caller.id IS NULL, node.parent_id, caller.shown), function_id,
                    iif(own.id IS NULL, node.id, own.shown), self, calls)
FROM scope_tree node LEFT JOIN removed own ON own.id = node.id LEFT JOIN removed caller ON caller.id = node.parent_id;
