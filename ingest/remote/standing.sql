-- What the import :uid of :run_uid, which has just come, asks for: whether it holds; the run's id if that is here, and
-- whether it was read in another way; and what a new run is called.
SELECT i.uid = :uid, r.id, json(r.options) <> i.value -> 'options',
       i.value ->> 'name', i.value ->> 'taken_at', i.value ->> 'commit_id'
FROM held_edits i LEFT JOIN main.runs r ON r.uid = i.run_uid WHERE i.run_uid = :run_uid AND i.kind = 'import';
