-- A merge takes the other warehouse's edits of runs, but never removes a run, and never changes how one was read.
-- The runs in :runs have just been copied.
CREATE TEMP TABLE copied_runs AS SELECT uid FROM other.runs WHERE id IN (SELECT value FROM json_each(:runs));

CREATE TEMP TABLE merged_edits AS
SELECT * FROM other.run_edits o
WHERE NOT EXISTS (SELECT 1 FROM main.run_edits m WHERE (m.run_uid, m.made_at, m.uid) = (o.run_uid, o.made_at, o.uid))
  AND (run_uid IN (SELECT uid FROM copied_runs)
       -- The import of a run that is not here would say that it was pruned here.
       OR (kind <> 'import'
           AND NOT (EXISTS (SELECT 1 FROM main.runs WHERE uid = o.run_uid)
                    AND EXISTS (SELECT 1 FROM other.run_edits r
                                WHERE r.run_uid = o.run_uid AND r.kind = 'removal' AND (r.made_at, r.uid) >= (o.made_at, o.uid)))));

-- A run changes if the warehouse that its row is from lacks some of its edits.
INSERT INTO edited_runs
SELECT run_uid FROM merged_edits WHERE run_uid NOT IN (SELECT uid FROM copied_runs)
UNION
SELECT run_uid FROM copied_runs c CROSS JOIN main.run_edits m ON run_uid = c.uid
WHERE NOT EXISTS (SELECT 1 FROM other.run_edits o WHERE (o.run_uid, o.made_at, o.uid) = (m.run_uid, m.made_at, m.uid));

INSERT INTO main.run_edits SELECT * FROM merged_edits;

-- A run that was removed here, or read in another way and then pruned, has come back as the other warehouse has it.
-- So its edits there are made again, in their order, after all that is here.
INSERT INTO main.run_edits
SELECT run_uid, again_at, uid_of(run_uid, again_at, home, kind, key, value), home, kind, key, value
FROM (SELECT o.*, strftime('%Y-%m-%dT%H:%M:%fZ',
                           max(strftime('%Y-%m-%dT%H:%M:%fZ'), (SELECT max(made_at) FROM main.run_edits WHERE run_uid = c.uid)),
                           (row_number() OVER (PARTITION BY run_uid ORDER BY made_at, o.uid) / 1000.0) || ' seconds') AS again_at
      FROM copied_runs c CROSS JOIN main.runs r USING (uid) CROSS JOIN other.run_edits o ON run_uid = c.uid
      WHERE json(r.options) IS NOT (SELECT value -> 'options' FROM held_edits WHERE run_uid = c.uid AND kind = 'import'));

DROP TABLE temp.copied_runs;
DROP TABLE temp.merged_edits;
