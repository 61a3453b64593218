-- Gives the runs in edited_runs what their edits say. Every import of a run has the same name, time and commit, since
-- its uid is made of them, so a correction holds against a later import too.
UPDATE main.runs SET (benchmark, name, taken_at, commit_id, is_accepted, iterations) = (
  SELECT coalesce(max(c.value) FILTER (WHERE c.kind = 'benchmark'), i.home),
         coalesce(max(c.value) FILTER (WHERE c.kind = 'name'), i.value ->> 'name'),
         coalesce(max(c.value) FILTER (WHERE c.kind = 'taken_at'), i.value ->> 'taken_at'),
         iif(max(c.kind = 'commit_id'), max(c.value) FILTER (WHERE c.kind = 'commit_id'), i.value ->> 'commit_id'),
         max(c.kind = 'is_accepted' AND c.value IS '1'),
         i.value ->> 'iterations'
  FROM held_edits i CROSS JOIN held_edits c ON c.run_uid = i.run_uid WHERE i.run_uid = runs.uid AND i.kind = 'import')
WHERE uid IN (SELECT uid FROM edited_runs e
              WHERE EXISTS (SELECT 1 FROM live_edits WHERE run_uid = e.uid AND kind = 'import'));

-- The tags of an import count as edits of its time. A tag that only a void edit names goes.
CREATE TEMP TABLE IF NOT EXISTS settled_tags (id, key, value, edit);

INSERT INTO settled_tags
WITH edits AS (
  SELECT id, e.*, EXISTS (SELECT 1 FROM live_edits l WHERE (l.run_uid, l.made_at, l.uid) = (e.run_uid, e.made_at, e.uid)) AS is_live
  FROM edited_runs CROSS JOIN main.runs r USING (uid) CROSS JOIN main.run_edits e ON run_uid = r.uid)
SELECT id, key, iif(is_live, value, NULL) AS value, max(made_at || uid)
FROM (SELECT id, key, value, made_at, uid, is_live FROM edits WHERE kind = 'tag'
      UNION ALL
      SELECT e.id, t.key, t.value, made_at, uid, is_live FROM edits e, json_each(e.value, '$.tags') t WHERE kind = 'import')
GROUP BY id, key;

DELETE FROM main.run_tags WHERE (run_id, key) IN (SELECT id, key FROM settled_tags);
INSERT INTO main.run_tags SELECT id, key, value FROM settled_tags WHERE value NOT NULL;
DELETE FROM settled_tags;
DELETE FROM edited_runs;
