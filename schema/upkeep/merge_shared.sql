-- The first half of a merge: the shared rows that the runs in :runs use in `other` are found in `main`, or added.
-- Each table X_ids says, for an id there (`theirs`), which id it has here (`ours`).
CREATE TEMP TABLE run_ids (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);
CREATE TEMP TABLE metric_ids (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);
CREATE TEMP TABLE function_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE stack_ids (theirs INTEGER PRIMARY KEY, ours INTEGER, node_id INTEGER, lines TEXT);
CREATE TEMP TABLE case_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE label_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE path_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);
CREATE TEMP TABLE places (run_id INTEGER, function_id INTEGER, file TEXT, module TEXT, line INTEGER);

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

-- The stacks in use.
INSERT OR IGNORE INTO stack_ids (theirs)
SELECT stack_id FROM other.samples WHERE run_id IN (SELECT theirs FROM run_ids) AND stack_id <> 0;

-- Functions match by identity.
INSERT OR IGNORE INTO function_ids (theirs)
SELECT function_id FROM other.function_costs WHERE run_id IN (SELECT theirs FROM run_ids)
UNION ALL
SELECT function_id FROM other.cnodes CROSS JOIN other.nodes n ON n.id = node_id WHERE run_id IN (SELECT theirs FROM run_ids);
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
