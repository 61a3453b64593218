-- Where the listing starts: at the roots, or at the node whose id or path is :root. Each has its full path.
DROP TABLE IF EXISTS temp.listed_roots;
DROP TABLE IF EXISTS temp.listed_nodes;
CREATE TEMP TABLE listed_nodes (id INTEGER PRIMARY KEY); -- the nodes that are listed, if not all

CREATE TEMP TABLE listed_roots AS
WITH RECURSIVE
named AS NOT MATERIALIZED (
  SELECT id, parent_id, level, iif(:separator = ';', replace(name, ';', ':'), name) AS name
  FROM (SELECT t.*, coalesce(function, '<Other>') AS name FROM listed_tree t LEFT JOIN scope_names USING (function_id))),
down(id, used) AS ( -- `used` characters of :root lead to this node.
  SELECT NULL, 0 WHERE :root IS NOT NULL
  UNION ALL
  SELECT child.id, used + length(name || :separator) FROM down CROSS JOIN named child ON child.parent_id IS down.id
  WHERE substr(:root || :separator, used + 1, length(name || :separator)) = name || :separator),
found(id) AS (
  SELECT id FROM listed_tree WHERE :root IS NULL AND parent_id IS NULL
  UNION ALL
  SELECT id FROM listed_tree WHERE id = :root_id
  UNION ALL
  SELECT id FROM down
  WHERE used = length(:root || :separator) AND NOT EXISTS (SELECT 1 FROM listed_tree WHERE id = :root_id)),
up(root, parent_id, level, name) AS (
  SELECT id, parent_id, level, name FROM found CROSS JOIN named USING (id)
  UNION ALL
  SELECT root, n.parent_id, n.level, n.name FROM up CROSS JOIN named n ON n.id = up.parent_id WHERE n.level < up.level)
SELECT root AS id, max(level) AS level, group_concat(name, :separator) AS path
FROM (SELECT * FROM up ORDER BY root, level) GROUP BY root;
