-- Benchmark results. A file of them is a run of the shape 'results', with cases where a profile has functions.

CREATE TABLE cases ( -- Internal: every benchmark case of every run, once.
  id      INTEGER PRIMARY KEY,
  name    TEXT NOT NULL, -- as the harness prints it
  package TEXT NOT NULL, -- its package, class or file, which tells namesakes apart; '' if there is none
  UNIQUE (name, package)
);

CREATE TABLE run_cases ( -- Internal: the cases of each run, also those that gave no result.
  run_id   INTEGER NOT NULL REFERENCES runs,
  case_id  INTEGER NOT NULL REFERENCES cases,
  position INTEGER NOT NULL, -- in the file, from 1
  outcome  TEXT NOT NULL,    -- 'ok', 'failed' or 'skipped'
  message  TEXT,
  PRIMARY KEY (run_id, case_id)
) WITHOUT ROWID;

CREATE TABLE case_metrics ( -- Internal: what run_metrics does not say of a metric of results.
  run_id    INTEGER NOT NULL REFERENCES runs,
  metric_id INTEGER NOT NULL REFERENCES metrics,
  is_rate    INTEGER NOT NULL, -- 1 if higher is better
  is_primary INTEGER NOT NULL, -- 1 if it is the first metric of some case, and so is judged by default
  PRIMARY KEY (run_id, metric_id)
) WITHOUT ROWID;

CREATE TABLE case_values ( -- Internal: the median of each case's repetitions.
  run_id    INTEGER NOT NULL REFERENCES runs,
  metric_id INTEGER NOT NULL,
  case_id   INTEGER NOT NULL REFERENCES cases,
  value     NOT NULL,
  repetitions INTEGER NOT NULL,
  PRIMARY KEY (run_id, metric_id, case_id)
) WITHOUT ROWID;

CREATE TABLE repetitions ( -- Internal: every measurement.
  run_id    INTEGER NOT NULL REFERENCES runs,
  metric_id INTEGER NOT NULL,
  case_id   INTEGER NOT NULL REFERENCES cases,
  position  INTEGER NOT NULL, -- from 1
  value     NOT NULL,
  iterations INTEGER,
  PRIMARY KEY (run_id, metric_id, case_id, position)
) WITHOUT ROWID;
