-- What the lake lacks. A warehouse that is behind it, by a run's last edit or a finding's last night, changes nothing.
CREATE TEMP VIEW next_times AS
SELECT key, max(strftime('%Y-%m-%dT%H:%M:%fZ'), strftime('%Y-%m-%dT%H:%M:%fZ', published_at, '+0.001 seconds')) AS published_at
FROM lake_rows;

-- Those without a batch need their figures written.
CREATE TEMP TABLE planned_runs (number INTEGER PRIMARY KEY, id, uid, part, figures, digest, edited_at, published_at, batch,
                                round, is_new);

INSERT INTO planned_runs (id, uid, part, figures, digest, edited_at, published_at, batch)
SELECT *
FROM (SELECT id, uid, o.part, o.figures, o.digest, o.edited_at, t.published_at, iif(l.figures = o.figures, batch, NULL)
      FROM own_runs o LEFT JOIN lake_rows l ON l.key = uid LEFT JOIN next_times t ON t.key = uid
      WHERE l.key IS NULL OR (l.digest <> o.digest AND o.edited_at >= l.edited_at)
      UNION ALL
      SELECT NULL, uid, part, figures, 'removed', o.edited_at, t.published_at, batch
      FROM own_removals o JOIN lake_rows l ON l.key = uid JOIN next_times t ON t.key = uid
      WHERE l.digest <> 'removed' AND o.edited_at >= l.edited_at)
ORDER BY 3, 1;

CREATE INDEX temp.planned_runs_by_round ON planned_runs (round, batch);

CREATE TEMP TABLE planned_findings AS
SELECT t.published_at, o.* FROM own_findings o LEFT JOIN lake_rows l ON l.key = id LEFT JOIN next_times t ON t.key = id
WHERE l.key IS NULL OR (l.digest <> o.digest AND as_of >= l.edited_at);

-- Only a warehouse that has the runs on both sides of a change can tell that it is none.
INSERT INTO planned_findings (published_at, id, part, as_of, digest, status, since_uid, good_uid)
SELECT t.published_at, key, part, edited_at, 'withdrawn', 'withdrawn', run_uid, good_uid
FROM lake_rows l JOIN next_times t USING (key)
WHERE kind = 'finding' AND digest <> 'withdrawn' AND key NOT IN (SELECT id FROM own_findings)
  AND (run_uid IN (SELECT uid FROM own_removals)
       OR (good_uid IN (SELECT uid FROM own_runs UNION ALL SELECT uid FROM own_removals)
           AND edited_at <= (SELECT max(later.taken_at) FROM main.runs r JOIN main.runs later USING (benchmark)
                             WHERE r.uid = l.run_uid)));

-- The Parquet files of one start of duckdb, in the order in which they go into the lake.
CREATE TEMP TABLE round_files (number INTEGER PRIMARY KEY, lake_table, part, name);
