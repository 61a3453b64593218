-- Takes in the edits and the notes that have arrived.
INSERT OR IGNORE INTO main.edit_log SELECT * FROM arrived_edits;
INSERT OR IGNORE INTO main.run_edits SELECT * FROM arrived_run_edits;
INSERT OR IGNORE INTO edited_runs SELECT run_uid FROM arrived_run_edits;

CREATE TEMP TABLE old_notes AS
SELECT id, is_borrowed FROM main.finding_notes
WHERE id IN (SELECT id FROM arrived_notes UNION ALL SELECT id FROM note_files WHERE state = 'withdrawn');

-- As `rm` does, a removal takes the findings that began with its run off the record.
DELETE FROM main.kept_findings
WHERE id IN (SELECT id FROM old_notes WHERE is_borrowed) OR EXISTS (SELECT 1 FROM removed_runs WHERE uid = since_uid);

DELETE FROM main.finding_notes WHERE id IN (SELECT id FROM old_notes);
REPLACE INTO main.finding_notes SELECT * FROM arrived_notes;
