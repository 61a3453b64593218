-- From version 1 to version 2: each accepted baseline gets the edit that makes it one, beside its import.
INSERT INTO run_edits
SELECT run_uid, made_at, uid_of(run_uid, made_at, home, 'is_accepted', '', '1'), home, 'is_accepted', '', '1'
FROM run_edits WHERE run_uid IN (SELECT uid FROM runs WHERE is_accepted);
