-- The last part of a merge: settings, decisions, and the findings on record. Of two records of one finding, the one
-- that has seen more nights stays.
INSERT OR IGNORE INTO main.edit_log SELECT * FROM other.edit_log;

REPLACE INTO main.kept_findings
SELECT * FROM other.kept_findings o
WHERE NOT EXISTS (SELECT 1 FROM main.kept_findings k WHERE k.id = o.id AND (k.anchor_at, k.is_pruned) >= (o.anchor_at, o.is_pruned));
