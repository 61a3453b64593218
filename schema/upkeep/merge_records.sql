-- The last part of a merge: settings, decisions, and the findings on record.
INSERT OR IGNORE INTO main.edit_log SELECT * FROM other.edit_log;

INSERT INTO offered_records SELECT * FROM other.kept_findings;

-- What the other has borrowed stays borrowed, so that `pull` gives it back.
INSERT INTO main.finding_notes SELECT * FROM other.finding_notes WHERE is_borrowed
ON CONFLICT DO UPDATE SET is_borrowed = 1;

-- A gap is left where neither has runs.
INSERT OR IGNORE INTO main.gaps SELECT * FROM other.gaps;
DELETE FROM main.gaps AS g
WHERE EXISTS (SELECT 1 FROM main.runs WHERE benchmark = g.benchmark AND taken_at BETWEEN from_at AND until_at);
