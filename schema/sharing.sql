-- What warehouses tell each other about their runs, and what one knows of a history that it holds only in part.

-- Rows are only ever added, and they outlive their runs. A removal voids all that came before it. Of the others about
-- one thing the latest holds, and then the one with the larger uid. A run whose import holds, and which is not in
-- `runs`, was pruned.
CREATE TABLE run_edits ( -- Internal: each import and removal of a run, and each change of what was said about it.
  run_uid TEXT NOT NULL,
  made_at TEXT NOT NULL, -- ISO 8601, UTC, to the millisecond
  uid     TEXT NOT NULL, -- a hash of the rest
  home    TEXT NOT NULL, -- the benchmark that the run was imported with, under which a remote keeps it
  kind    TEXT NOT NULL, -- 'import', 'removal', 'tag', or a column of `runs`
  key     TEXT NOT NULL, -- a tag's key, else ''
  value   TEXT,          -- NULL for none. That of an import is a JSON object, which add_imports.sql makes.
  PRIMARY KEY (run_uid, made_at, uid)
) WITHOUT ROWID;

CREATE TABLE gaps ( -- Internal: the stretches of nights that `pull --last` has left in the remote.
  benchmark TEXT NOT NULL,
  from_at   TEXT NOT NULL, -- the time of the first run that is missing,
  until_at  TEXT NOT NULL, -- and of the last
  PRIMARY KEY (benchmark, from_at)
) WITHOUT ROWID;

CREATE TABLE finding_notes ( -- Internal: the newest note on each finding that `pull` has read.
  id          TEXT NOT NULL PRIMARY KEY,
  benchmark   TEXT NOT NULL,
  path        TEXT NOT NULL, -- in the remote
  note        TEXT NOT NULL, -- a JSON object: a row of kept_findings, and the nights that date it
  is_borrowed INTEGER NOT NULL -- 1 if it is in kept_findings, in the place of nights that are missing
) WITHOUT ROWID;
