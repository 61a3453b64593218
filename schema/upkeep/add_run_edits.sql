-- Adds an edit of each run in :runs to run_edits, later than any other of that run.
INSERT INTO main.run_edits
SELECT uid, made_at, uid_of(uid, made_at, home, :kind, :key, :value), home, :kind, :key, :value
FROM (SELECT r.uid, coalesce(min(home), benchmark) AS home,
             max(strftime('%Y-%m-%dT%H:%M:%fZ'), coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', max(made_at), '+0.001 seconds'), ''))
               AS made_at
      FROM main.runs r LEFT JOIN main.run_edits ON run_uid = r.uid
      WHERE id IN (SELECT value FROM json_each(:runs)) GROUP BY id);
