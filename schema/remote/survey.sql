-- Fills remote_runs from the listing and the edits that are here.
DELETE FROM remote_runs;

INSERT INTO remote_runs
SELECT f.run_uid,
       coalesce(folder_of(max(value) FILTER (WHERE kind = 'benchmark')), folder),
       coalesce(max(value) FILTER (WHERE kind = 'taken_at'), f.taken_at),
       coalesce(max(night_mark(value, NULL, f.run_uid)) FILTER (WHERE kind = 'commit_id'), mark),
       max(kind IS 'is_accepted' AND value IS '1'),
       r.id NOT NULL,
       r.id IS NULL AND max(kind IS 'import')
FROM live_run_files f LEFT JOIN main.runs r ON r.uid = f.run_uid LEFT JOIN held_edits e ON e.run_uid = f.run_uid
GROUP BY f.run_uid ORDER BY min(f.made_at), f.run_uid;
