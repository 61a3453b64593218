-- What is kept beside the profiles: what people have decided, and what makes a long history quick to judge.

CREATE UNIQUE INDEX runs_by_uid ON runs (uid);

CREATE TABLE run_outlines ( -- Internal: each run's function_costs in its default metric, as schema/outline.h packs them.
  run_id    INTEGER PRIMARY KEY REFERENCES runs,
  metric_id INTEGER NOT NULL, -- a stored_id of run_metrics
  costs     BLOB NOT NULL
);

-- Rows are only ever added. Of those about one thing the latest holds, and then the one with the larger uid, so
-- warehouses that have the same rows agree, in whatever order they got them.
CREATE TABLE edit_log ( -- Internal: each change of a setting, and each decision on a finding.
  uid       TEXT NOT NULL PRIMARY KEY, -- a hash of the rest
  kind      TEXT NOT NULL, -- 'setting' or 'triage'
  benchmark TEXT NOT NULL, -- '' for a setting of all benchmarks
  subject   TEXT NOT NULL, -- the setting's key, or the id of a row of kept_findings
  value     TEXT,          -- the setting, with a line for each item of a list, or NULL for none; or the status
  note      TEXT,
  link      TEXT,
  last_uid  TEXT, -- the last run that a decision is about,
  last_at   TEXT, -- and its time
  author    TEXT,
  finding   TEXT, -- for a decision, that row of kept_findings as it was then: a JSON object
  made_at   TEXT NOT NULL  -- ISO 8601, UTC, to the millisecond
) WITHOUT ROWID;
CREATE INDEX edit_log_by_subject ON edit_log (kind, benchmark, subject, made_at);

-- Findings are worked out from the runs. One is kept only if it has to outlive them. A run is named by its uid, and
-- by its time for when it is gone.
CREATE TABLE kept_findings ( -- Internal: the findings that were decided on, or whose runs were pruned.
  id            TEXT NOT NULL PRIMARY KEY,
  benchmark     TEXT NOT NULL,
  metric        TEXT NOT NULL,
  runner        TEXT,
  per_iteration INTEGER NOT NULL,
  unit          TEXT NOT NULL,
  scope         TEXT NOT NULL,
  subject       TEXT, -- a function's key, a file's base name, a module's key or a case's name
  function      TEXT,
  file          TEXT,
  file_name     TEXT,
  module        TEXT,
  case_name     TEXT,
  kind          TEXT NOT NULL,
  shape         TEXT NOT NULL,
  base          REAL,
  new           REAL,
  change        REAL NOT NULL,
  via           TEXT,
  good_uid      TEXT,
  good_name     TEXT,
  good_at       TEXT NOT NULL,
  good_commit   TEXT,
  since_uid     TEXT NOT NULL,
  name          TEXT NOT NULL,
  taken_at      TEXT NOT NULL,
  commit_id     TEXT,
  until_at      TEXT NOT NULL, -- when the new level was reached
  before_level  REAL NOT NULL, -- the cost before and after, at the speed of the machine...
  after_level   REAL NOT NULL,
  anchor_at     TEXT NOT NULL, -- ...of this night
  is_fixed      INTEGER NOT NULL,
  is_pruned     INTEGER NOT NULL -- 1 if the runs that are left can no longer date it
) WITHOUT ROWID;
CREATE INDEX kept_findings_by_series ON kept_findings (benchmark, metric);
