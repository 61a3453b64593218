-- The first half of a merge: the shared rows that the runs in :runs use in `other` are found in `main`, or added.
-- Each table X_ids says, for an id there (`theirs`), which id it has here (`ours`).
CREATE TEMP TABLE run_ids (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);
CREATE TEMP TABLE metric_ids (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);
CREATE TEMP TABLE function_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE node_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE stack_ids (theirs INTEGER PRIMARY KEY, ours INTEGER, node_id INTEGER, lines TEXT);
CREATE TEMP TABLE case_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE label_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE path_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE places (run_id INTEGER, function_id INTEGER, file TEXT, module TEXT, line INTEGER);
CREATE TEMP TABLE first_new (node_id INTEGER);
CREATE TEMP TABLE shifted_nodes (theirs INTEGER PRIMARY KEY);

INSERT INTO run_ids
SELECT value, row_number() OVER (ORDER BY value) + coalesce((SELECT max(seq) FROM main.sqlite_sequence WHERE name = 'runs'), 0)
FROM json_each(:runs);

-- Metrics match by name and unit.
INSERT INTO main.metrics (name, unit)
SELECT name, unit FROM other.metrics
WHERE id IN (SELECT metric_id FROM other.run_metrics WHERE run_id IN (SELECT theirs FROM run_ids))
EXCEPT SELECT name, unit FROM main.metrics;
INSERT OR IGNORE INTO metric_ids SELECT o.id, m.id FROM other.metrics o JOIN main.metrics m USING (name, unit);

-- Cases match by name and package.
INSERT OR IGNORE INTO case_ids (theirs) SELECT case_id FROM other.run_cases WHERE run_id IN (SELECT theirs FROM run_ids);
INSERT OR IGNORE INTO main.cases (name, package) SELECT name, package FROM other.cases WHERE id IN (SELECT theirs FROM case_ids);
UPDATE case_ids SET ours = (SELECT m.id FROM other.cases o CROSS JOIN main.cases m USING (name, package) WHERE o.id = theirs);

-- Label sets match by their text.
INSERT OR IGNORE INTO label_ids (theirs)
SELECT label_set_id FROM other.samples WHERE run_id IN (SELECT theirs FROM run_ids) AND label_set_id NOT NULL;
INSERT OR IGNORE INTO main.label_sets (labels) SELECT labels FROM other.label_sets WHERE id IN (SELECT theirs FROM label_ids);
UPDATE label_ids SET ours = (SELECT m.id FROM other.label_sets o CROSS JOIN main.label_sets m USING (labels) WHERE o.id = theirs);

-- The stacks and nodes in use. chain_costs and cnodes hold the ancestors of each node that they hold.
INSERT OR IGNORE INTO stack_ids (theirs)
SELECT stack_id FROM other.samples WHERE run_id IN (SELECT theirs FROM run_ids) AND stack_id <> 0;
INSERT OR IGNORE INTO node_ids (theirs)
SELECT n.id FROM other.chain_costs CROSS JOIN other.nodes n ON n.id BETWEEN last_id - above AND last_id
WHERE run_id IN (SELECT theirs FROM run_ids)
UNION ALL SELECT node_id FROM other.cnodes WHERE run_id IN (SELECT theirs FROM run_ids)
UNION ALL SELECT node_id FROM other.stacks WHERE id IN (SELECT theirs FROM stack_ids);

-- Functions match by identity.
INSERT OR IGNORE INTO function_ids (theirs)
SELECT function_id FROM other.function_costs WHERE run_id IN (SELECT theirs FROM run_ids)
UNION ALL SELECT function_id FROM other.nodes WHERE id IN (SELECT theirs FROM node_ids);
INSERT INTO main.functions (name, file, module, line, file_name, masked_name, identity)
SELECT name, file, module, line, file_name, masked_name, identity FROM other.functions o
WHERE id IN (SELECT theirs FROM function_ids) AND NOT EXISTS (SELECT 1 FROM main.functions WHERE identity = o.identity);
UPDATE function_ids SET ours = (SELECT m.id FROM other.functions o CROSS JOIN main.functions m USING (identity) WHERE o.id = theirs);

-- A function may have been first seen elsewhere here than there. Each run keeps the place that it had, on which
-- the relative lines of its stacks depend.
INSERT INTO places
SELECT p.run_id, m.id, p.file, p.module, p.line
FROM (SELECT r.ours AS run_id, r.theirs, o.id,
             iif(moved.run_id IS NULL, o.file, (SELECT path FROM other.paths WHERE id = moved.file_id)) AS file,
             iif(moved.run_id IS NULL,
                 coalesce((SELECT path FROM other.run_modules WHERE (run_id, first_seen) = (r.theirs, o.module)), o.module),
                 (SELECT path FROM other.paths WHERE id = moved.module_id)) AS module,
             iif(moved.run_id IS NULL, o.line, moved.line) AS line
      FROM (SELECT run_id, function_id FROM other.function_costs WHERE run_id IN (SELECT theirs FROM run_ids)
            UNION
            SELECT run_id, function_id FROM other.cnodes CROSS JOIN other.nodes n ON n.id = node_id
            WHERE run_id IN (SELECT theirs FROM run_ids)) used
      CROSS JOIN run_ids r ON r.theirs = used.run_id
      CROSS JOIN other.functions o ON o.id = used.function_id
      LEFT JOIN other.run_functions moved ON (moved.run_id, moved.function_id) = (used.run_id, o.id)) p
CROSS JOIN function_ids f ON f.theirs = p.id
CROSS JOIN main.functions m ON m.id = f.ours
LEFT JOIN other.run_modules renamed ON (renamed.run_id, renamed.first_seen) = (p.theirs, m.module)
WHERE (p.file, p.module, p.line) IS NOT (m.file, coalesce(renamed.path, m.module), m.line);

-- Paths match by their text.
INSERT OR IGNORE INTO path_ids (theirs)
SELECT file_id FROM other.calls WHERE run_id IN (SELECT theirs FROM run_ids) AND file_id <> 0
UNION ALL
SELECT CAST(substr(value, instr(value, '@') + 1) AS INTEGER)
FROM other.stacks k CROSS JOIN json_each('["' || replace(k.lines, ',', '","') || '"]')
WHERE k.id IN (SELECT theirs FROM stack_ids) AND instr(k.lines, '@') AND instr(value, '@');
INSERT OR IGNORE INTO main.paths (path)
SELECT path FROM other.paths WHERE id IN (SELECT theirs FROM path_ids)
UNION SELECT file FROM places WHERE file NOT NULL
UNION SELECT module FROM places WHERE module NOT NULL;
UPDATE path_ids SET ours = (SELECT m.id FROM other.paths o CROSS JOIN main.paths m USING (path) WHERE o.id = theirs);

-- Nodes match by their path, so both trees are walked down together.
WITH RECURSIVE down(theirs, ours) AS (
  SELECT NULL, NULL
  UNION ALL
  SELECT o.id, m.id
  FROM down
  CROSS JOIN other.nodes o ON o.parent_id IS down.theirs
  CROSS JOIN node_ids used ON used.theirs = o.id
  CROSS JOIN function_ids f ON f.theirs = o.function_id
  CROSS JOIN main.nodes m ON m.parent_id IS down.ours AND m.function_id = f.ours)
REPLACE INTO node_ids SELECT theirs, ours FROM down WHERE theirs NOT NULL;

-- The rest are numbered in the order of their ids there, which keeps each above its parent.
INSERT INTO first_new SELECT coalesce(max(id), 0) + 1 FROM main.nodes;
REPLACE INTO node_ids
SELECT theirs, (SELECT node_id - 1 FROM first_new) + row_number() OVER (ORDER BY theirs) FROM node_ids WHERE ours IS NULL;
INSERT INTO main.nodes (id, parent_id, function_id, level, outer_level, first_edge, call_line)
SELECT n.ours, (SELECT ours FROM node_ids WHERE theirs = o.parent_id), (SELECT ours FROM function_ids WHERE theirs = o.function_id),
       o.level, o.outer_level, o.first_edge, o.call_line
FROM node_ids n CROSS JOIN other.nodes o ON o.id = n.theirs
WHERE n.ours >= (SELECT node_id FROM first_new);

-- The nodes at and below one whose call line differs here.
WITH RECURSIVE below(id) AS (
  SELECT o.id FROM node_ids n CROSS JOIN other.nodes o ON o.id = n.theirs CROSS JOIN main.nodes m ON m.id = n.ours
  WHERE n.ours < (SELECT node_id FROM first_new) AND m.call_line IS NOT o.call_line
  UNION
  SELECT o.id FROM below CROSS JOIN other.nodes o ON o.parent_id = below.id CROSS JOIN node_ids used ON used.theirs = o.id)
INSERT INTO shifted_nodes SELECT id FROM below;

-- Stacks match by node and lines, once each item of the lines is written for our nodes' call lines and our paths.
-- The items meet their frames by sorting, as taking them off the text one by one would be quadratic in depth.
UPDATE stack_ids SET (node_id, lines) = (
  SELECT (SELECT ours FROM node_ids WHERE node_ids.theirs = k.node_id),
         iif(k.lines IS NULL OR NOT (instr(k.lines, '@') OR k.node_id IN shifted_nodes), k.lines,
         (WITH RECURSIVE up(id, position, their_usual, our_usual) AS (
            SELECT k.node_id, 0, NULL, NULL
            UNION ALL
            SELECT o.parent_id, position + 1, coalesce(o.call_line, '-') || '', coalesce(m.call_line, '-') || ''
            FROM up CROSS JOIN other.nodes o ON o.id = up.id
            CROSS JOIN node_ids n ON n.theirs = o.id CROSS JOIN main.nodes m ON m.id = n.ours
            WHERE o.parent_id < o.id)
          SELECT rtrim(group_concat(
                   CASE WHEN item = our_usual THEN ''
                        WHEN instr(item, '@') THEN substr(item, 1, instr(item, '@'))
                          || (SELECT ours FROM path_ids WHERE path_ids.theirs = substr(item, instr(item, '@') + 1))
                        ELSE item END, ','), ',')
          FROM (SELECT coalesce(max(written), max(their_usual)) AS item, max(our_usual) AS our_usual
                FROM (SELECT position, NULL AS written, their_usual, our_usual FROM up
                      UNION ALL
                      SELECT key, value, NULL, NULL FROM json_each('["' || replace(k.lines, ',', '","') || '"]')
                      WHERE value <> '')
                GROUP BY position ORDER BY position)))
  FROM other.stacks k WHERE k.id = stack_ids.theirs);
INSERT INTO main.stacks (node_id, lines)
SELECT node_id, lines FROM stack_ids
EXCEPT SELECT node_id, lines FROM main.stacks WHERE node_id IN (SELECT node_id FROM stack_ids);
-- A node can have any number of stacks, so they are paired by sorting, not by a search for each.
REPLACE INTO stack_ids (theirs, ours)
SELECT max(theirs), min(ours)
FROM (SELECT theirs, NULL AS ours, node_id, lines FROM stack_ids
      UNION ALL
      SELECT NULL, id, node_id, lines FROM main.stacks WHERE node_id IN (SELECT node_id FROM stack_ids))
GROUP BY node_id, lines HAVING max(theirs) NOT NULL;
