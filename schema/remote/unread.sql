-- The paths of the edits and of the standing notes that are new here. Each is given once, however often this is run.
INSERT OR IGNORE INTO read_files
SELECT path FROM unknown_edit_files
UNION ALL
SELECT path FROM note_files WHERE state <> 'withdrawn' AND path NOT IN (SELECT path FROM main.finding_notes)
RETURNING path;
