-- What run_edits and the records of findings come to.

-- The edits that no removal has voided. A run's last removal is among them.
CREATE TEMP VIEW IF NOT EXISTS live_edits AS
SELECT * FROM main.run_edits e
WHERE NOT EXISTS (SELECT 1 FROM main.run_edits r
                  WHERE r.run_uid = e.run_uid AND r.kind = 'removal' AND (r.made_at, r.uid) > (e.made_at, e.uid));

-- Of those, the ones that hold. A run that has no import here is removed, or has never been in this warehouse.
CREATE TEMP VIEW IF NOT EXISTS held_edits AS
SELECT * FROM main.run_edits e
WHERE NOT EXISTS (SELECT 1 FROM main.run_edits l
                  WHERE l.run_uid = e.run_uid AND (l.made_at, l.uid) > (e.made_at, e.uid)
                    AND (l.kind = 'removal' OR (l.kind, l.key) = (e.kind, e.key)));

CREATE TEMP VIEW IF NOT EXISTS removed_runs AS
SELECT run_uid AS uid, home FROM held_edits r
WHERE kind = 'removal' AND NOT EXISTS (SELECT 1 FROM live_edits WHERE run_uid = r.run_uid AND kind = 'import');

-- The runs whose rows are to be brought in line with their edits, by settle_runs.sql.
CREATE TEMP TABLE IF NOT EXISTS edited_runs (uid TEXT PRIMARY KEY) WITHOUT ROWID;

-- Rows for kept_findings that come from elsewhere, for take_records.sql.
CREATE TEMP TABLE IF NOT EXISTS offered_records AS SELECT * FROM main.kept_findings LIMIT 0;
