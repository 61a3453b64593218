-- What the remote's listing says, and where each row of this warehouse belongs in it. In a name, a time has _ for :.

CREATE TEMP TABLE listed_folders (folder TEXT PRIMARY KEY) WITHOUT ROWID; -- unless the whole remote was listed
CREATE TEMP TABLE remote_files (path TEXT PRIMARY KEY, folder, kind, name) WITHOUT ROWID;

CREATE TEMP VIEW run_files AS
SELECT path, folder, replace(substr(name, 1, 20), '_', ':') AS taken_at, substr(name, 22, 8) AS mark,
       substr(name, 31, 32) AS run_uid, replace(substr(name, 64, 24), '_', ':') AS made_at, substr(name, 89, 8) AS edit
FROM remote_files WHERE kind = 'run';

-- Those of imports that no removal known here has voided.
CREATE TEMP VIEW live_run_files AS
SELECT * FROM run_files f
WHERE NOT EXISTS (SELECT 1 FROM main.run_edits r
                  WHERE r.run_uid = f.run_uid AND kind = 'removal' AND (r.made_at, r.uid) > (f.made_at, edit));

CREATE TEMP VIEW unknown_edit_files AS
SELECT path, folder, name FROM remote_files
WHERE kind = 'edit' AND substr(name, 1, 32) NOT IN (SELECT uid FROM main.edit_log UNION ALL SELECT uid FROM main.run_edits);

-- Of the notes on one finding, the last by name holds.
CREATE TEMP VIEW note_files AS
SELECT max(path) AS path, folder, substr(name, 1, 8) AS id, CAST(substr(name, 10, 6) AS INTEGER) AS number,
       replace(substr(name, 17, 20), '_', ':') AS as_of, substr(name, 38, length(name) - 45) AS state
FROM remote_files WHERE kind = 'finding' GROUP BY folder, id;

-- What has been read, until it is taken in one transaction.
CREATE TEMP TABLE read_files (path TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE arrived_edits AS SELECT * FROM main.edit_log LIMIT 0;
CREATE TEMP TABLE arrived_run_edits AS SELECT * FROM main.run_edits LIMIT 0;
CREATE TEMP TABLE arrived_notes AS SELECT * FROM main.finding_notes LIMIT 0;

-- The file of each edit of a run. An import's holds the original too. A move to another benchmark has a second file
-- there, which tells a reader of that folder where the run is.
CREATE TEMP VIEW run_edit_files AS
SELECT *, folder_of(home) || iif(kind <> 'import', '/edits/' || uid || '.edit', replace(
         format('/runs/%s-%s-%s-%s-%.8s.run', value ->> 'taken_at',
                night_mark(value ->> 'commit_id', value ->> '$.tags.results', run_uid), run_uid, made_at, uid),
         ':', '_')) AS path,
       iif(kind = 'benchmark', folder_of(value) || '/edits/' || uid || '.edit', NULL) AS second_path,
       json_object('kind', kind, 'run_uid', run_uid, 'home', home, 'key', key,
                   'value', iif(kind = 'import', json(value), value), 'made_at', made_at) AS header
FROM live_edits;

-- Each run that the remote has and that is not removed, with its benchmark's folder, time and night's mark as corrected.
CREATE TEMP TABLE remote_runs (uid TEXT UNIQUE, folder, taken_at, mark, is_accepted, is_here, is_pruned);
CREATE INDEX temp.remote_runs_by_time ON remote_runs (folder, is_here, taken_at);
