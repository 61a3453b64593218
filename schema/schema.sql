-- The tables of a warehouse, schema version 2, with those of records.sql. What is marked internal may change in any release; the rest
-- is public, and docs/schema.md lists it. A cost has no declared type: it is an integer or a real, as measured.

CREATE TABLE runs ( -- One imported profile.
  id         INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
  name       TEXT NOT NULL, -- by default the file's base name
  benchmark  TEXT NOT NULL, -- the runs of one benchmark form a history
  commit_id  TEXT,          -- the version of the program, if it was given
  taken_at   TEXT NOT NULL, -- when it was recorded: ISO 8601, UTC
  format     TEXT NOT NULL, -- the reader that understood it
  shape      TEXT NOT NULL, -- 'stacks'; 'graph' if the profile has only callers and callees; or 'results' of benchmarks
  is_ordered INTEGER NOT NULL, -- 1 if the samples' positions are their order in time
  iterations,               -- the amount of work done, if it was given
  is_accepted INTEGER NOT NULL DEFAULT 0, -- 1 if `profdb accept` made it a baseline
  checksum   BLOB NOT NULL, -- internal: XXH3-128 of the imported bytes
  options    TEXT NOT NULL, -- internal: how they were read, as a JSON object
  uid        TEXT NOT NULL DEFAULT '' -- the same in every warehouse that has this run; no edit changes it
);
CREATE INDEX runs_by_benchmark ON runs (benchmark, taken_at);
CREATE INDEX runs_by_time ON runs (taken_at);
CREATE INDEX runs_by_name ON runs (name);
CREATE INDEX runs_by_checksum ON runs (checksum);

CREATE TABLE run_tags ( -- What the user said about a run.
  run_id INTEGER NOT NULL REFERENCES runs, -- the run
  key    TEXT NOT NULL, -- the tag's name
  value  TEXT NOT NULL, -- its value
  PRIMARY KEY (run_id, key)
) WITHOUT ROWID;

CREATE TABLE run_facts ( -- What the profile said about itself, and what its reader warned of.
  run_id INTEGER NOT NULL REFERENCES runs, -- the run
  kind   TEXT NOT NULL, -- 'fact', 'warning', or 'skipped' for input that is in no figure
  key    TEXT NOT NULL, -- the fact's name, or what was warned of or skipped
  value,                -- the fact, or how often it happened
  PRIMARY KEY (run_id, kind, key)
) WITHOUT ROWID;

CREATE TABLE metrics ( -- Something that is measured.
  id   INTEGER PRIMARY KEY, -- the same in every run
  name TEXT NOT NULL, -- as the profiler calls it
  unit TEXT NOT NULL  -- seconds, milliseconds, microseconds, nanoseconds, bytes, words, count, or the file's own
);

CREATE TABLE run_metrics ( -- The metrics of each run.
  run_id     INTEGER NOT NULL REFERENCES runs,    -- the run
  metric_id  INTEGER NOT NULL REFERENCES metrics, -- the metric
  total      NOT NULL,         -- the sum of the run's samples, or of its cases' results
  kind       TEXT NOT NULL,    -- 'sampled', 'timed' or 'counted'
  is_default INTEGER NOT NULL, -- 1 for the metric that commands use without --metric
  position   INTEGER NOT NULL, -- internal: its place among the run's metrics, from 1
  is_memory  INTEGER NOT NULL, -- internal: 1 if it does not depend on the machine's speed
  has_totals INTEGER NOT NULL, -- internal: 0 if it has no inclusive form
  counts_calls INTEGER NOT NULL, -- internal: 1 if it is the number of calls
  period,                      -- internal: what one hit of a sampled metric is worth
  stored_id  INTEGER NOT NULL REFERENCES metrics, -- internal: the metric whose rows hold this one's costs...
  factor     INTEGER NOT NULL, -- internal: ...once they are multiplied by this
  PRIMARY KEY (run_id, metric_id)
) WITHOUT ROWID;

CREATE TABLE functions ( -- Every function of every run, once.
  id     INTEGER PRIMARY KEY, -- the same from night to night, although directories and lines move
  name   TEXT NOT NULL, -- as imported; a byte that is not UTF-8 is written \xNN
  key    TEXT AS (coalesce(masked_name, name)), -- the name demangled, with what drifts between builds masked
  file   TEXT,    -- its source file, as first seen
  module TEXT,    -- its program, library or package, as first seen
  line   INTEGER, -- where it is defined, as first seen
  file_name   TEXT, -- the base name of its file; runs are compared by key and file_name
  masked_name TEXT, -- internal: the key, where it differs from the name
  identity    INTEGER NOT NULL -- internal: a hash of what tells it from every other function
);
CREATE UNIQUE INDEX functions_by_identity ON functions (identity);
CREATE INDEX functions_by_key ON functions (key);
CREATE INDEX functions_by_name ON functions (name);

CREATE TABLE paths ( -- Internal: names of files and modules.
  id   INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE
);

CREATE TABLE run_modules ( -- Internal: where a module was in a run, if not where its functions were first seen.
  run_id     INTEGER NOT NULL REFERENCES runs,
  first_seen TEXT NOT NULL, -- as in functions.module
  path       TEXT NOT NULL,
  PRIMARY KEY (run_id, first_seen)
) WITHOUT ROWID;

CREATE TABLE run_functions ( -- Internal: where a function was in a run, if functions and run_modules do not tell.
  run_id      INTEGER NOT NULL REFERENCES runs,
  function_id INTEGER NOT NULL REFERENCES functions,
  file_id     INTEGER REFERENCES paths,
  module_id   INTEGER REFERENCES paths,
  line        INTEGER,
  PRIMARY KEY (run_id, function_id)
) WITHOUT ROWID;

CREATE TABLE nodes ( -- One call tree, shared by all runs.
  id          INTEGER PRIMARY KEY, -- the same call path has the same id in every run; above its parent's
  parent_id   INTEGER REFERENCES nodes, -- the caller's node; NULL for a root
  function_id INTEGER NOT NULL REFERENCES functions, -- the function called
  level       INTEGER NOT NULL, -- 0 for a root
  outer_level INTEGER NOT NULL, -- the level of the nearest ancestor with the same function, else -1
  first_edge  INTEGER NOT NULL, -- 0 if the same caller and callee are adjacent further up, else 1
  call_line   INTEGER           -- internal: the caller's line as first seen, less the caller's definition line
);
CREATE INDEX nodes_by_parent ON nodes (parent_id, function_id);

CREATE TABLE stacks ( -- Each distinct stack that was sampled.
  id      INTEGER PRIMARY KEY, -- shared by the runs that have this stack
  node_id INTEGER NOT NULL REFERENCES nodes, -- its leaf; the node's ancestors are the other frames
  -- Internal: an item for each frame, leaf first, with commas between; NULL if no frame has a line. An item is the
  -- line less the function's definition line in that run, or LINE@PATH_ID for a line in another file, or '-' for
  -- none. Where a caller's item would be the call_line of the node that it calls, it is empty; final commas go.
  lines   TEXT
);
CREATE INDEX stacks_by_node ON stacks (node_id);

CREATE TABLE threads ( -- Internal: the threads of each run.
  run_id INTEGER NOT NULL REFERENCES runs,
  id     INTEGER NOT NULL, -- from 1 in each run
  label  TEXT NOT NULL,    -- unique in the run
  name   TEXT,
  number TEXT,             -- the profiler's id for it
  PRIMARY KEY (run_id, id)
) WITHOUT ROWID;

CREATE TABLE label_sets ( -- Internal: JSON objects, with their keys in order.
  id     INTEGER PRIMARY KEY,
  labels TEXT NOT NULL UNIQUE
);

CREATE TABLE samples ( -- Self costs other than 0. The view sample_values shows them with every metric.
  run_id    INTEGER NOT NULL REFERENCES runs, -- the run
  metric_id INTEGER NOT NULL, -- internal: a stored_id of run_metrics
  stack_id  INTEGER NOT NULL, -- the stack; 0 where there is none
  position  INTEGER NOT NULL, -- internal
  value     NOT NULL,         -- internal
  thread_id INTEGER,          -- internal
  label_set_id INTEGER REFERENCES label_sets, -- internal
  time      INTEGER,          -- internal: nanoseconds from the run's start
  cnode_id  INTEGER,          -- internal
  PRIMARY KEY (run_id, metric_id, stack_id, position)
) WITHOUT ROWID;

-- Most nodes only pass their one child's cost on, and have the id before that child's. Such a chain is one row.
-- Its ids differ only in their last four bits, so that a node's row is near: from its id up to `id | 15`.
CREATE TABLE chain_costs ( -- Internal: the samples added up by node. No rows for a graph.
  run_id    INTEGER NOT NULL REFERENCES runs,
  metric_id INTEGER NOT NULL, -- a stored_id of run_metrics
  last_id   INTEGER NOT NULL REFERENCES nodes, -- the chain's deepest node
  above     INTEGER NOT NULL, -- how many others it has; they have the same total, no self cost and no calls
  self      NOT NULL,
  total     NOT NULL,
  calls     INTEGER,
  PRIMARY KEY (run_id, metric_id, last_id)
) WITHOUT ROWID;

CREATE TABLE function_costs ( -- Internal: the samples added up by function.
  run_id      INTEGER NOT NULL REFERENCES runs,
  metric_id   INTEGER NOT NULL, -- a stored_id of run_metrics
  function_id INTEGER NOT NULL REFERENCES functions,
  self        NOT NULL,
  total,
  total_min,                    -- only for a range
  total_kind  INTEGER NOT NULL, -- 0 exact, 1 range, 2 estimate, 3 none
  calls       INTEGER,
  PRIMARY KEY (run_id, metric_id, function_id)
) WITHOUT ROWID;
CREATE INDEX function_costs_with_ranges ON function_costs (run_id) WHERE total_kind = 1;

CREATE TABLE calls ( -- Internal: the profile's own edges, or else those of its stacks.
  run_id    INTEGER NOT NULL REFERENCES runs,
  metric_id INTEGER NOT NULL, -- a stored_id of run_metrics
  caller_id INTEGER NOT NULL REFERENCES functions,
  callee_id INTEGER NOT NULL REFERENCES functions,
  line      INTEGER NOT NULL, -- of the call; 0 if unknown
  file_id   INTEGER NOT NULL, -- in paths; 0 for the caller's own file
  calls     INTEGER,
  cost,
  PRIMARY KEY (run_id, metric_id, caller_id, callee_id, line, file_id)
) WITHOUT ROWID;

CREATE TABLE cnodes ( -- Internal: CUBE's own tree, in which siblings can share a name and so a node.
  run_id    INTEGER NOT NULL REFERENCES runs,
  id        INTEGER NOT NULL, -- as in the file
  parent_id INTEGER,
  position  INTEGER NOT NULL, -- depth first, in the file's order, from 1
  node_id   INTEGER NOT NULL REFERENCES nodes,
  PRIMARY KEY (run_id, id)
) WITHOUT ROWID;
CREATE INDEX cnodes_by_parent ON cnodes (run_id, parent_id);

CREATE TABLE cnode_costs ( -- Internal: the samples added up by cnode.
  run_id    INTEGER NOT NULL REFERENCES runs,
  metric_id INTEGER NOT NULL, -- a stored_id of run_metrics
  cnode_id  INTEGER NOT NULL,
  self      NOT NULL,
  total     NOT NULL,
  PRIMARY KEY (run_id, metric_id, cnode_id)
) WITHOUT ROWID;

CREATE TABLE sources ( -- Internal: the imported files, in pieces, since a blob's size is limited.
  run_id   INTEGER NOT NULL REFERENCES runs,
  part     INTEGER NOT NULL, -- which of the run's files, from 1
  piece    INTEGER NOT NULL, -- from 1
  name     TEXT NOT NULL,    -- the file's base name
  size     INTEGER NOT NULL, -- of the whole file, as it was imported
  checksum BLOB NOT NULL,    -- XXH3-128 of the same
  is_packed INTEGER NOT NULL, -- 1 if the pieces together are zstd of the file, 0 if they are the file
  data     BLOB NOT NULL,
  UNIQUE (run_id, part, piece)
);
