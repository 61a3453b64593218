-- After series_open: what this warehouse has, of :benchmark or of all. A digest changes with what it is made of.
CREATE TEMP TABLE own_runs AS
SELECT id, uid, part, figures, uid_of(figures, name, taken_at, commit_id, iterations, is_accepted, tags) AS digest,
       coalesce((SELECT max(made_at) FROM main.run_edits WHERE run_uid = r.uid), '') AS edited_at
FROM (SELECT *, partition_of(benchmark, taken_at) AS part,
             substr(uid_of(uid, partition_of(benchmark, taken_at), options,
                           (SELECT json_group_array(json_array(name, unit, total))
                            FROM (SELECT * FROM main.run_metrics JOIN main.metrics ON metrics.id = metric_id
                                  WHERE run_id = runs.id ORDER BY position))), 1, 16) AS figures,
             (SELECT json_group_object(key, value) FROM main.run_tags WHERE run_id = id) AS tags
      FROM main.runs WHERE (benchmark = :benchmark) IS NOT FALSE) r;

CREATE TEMP TABLE own_findings AS
SELECT id, partition_of(benchmark, taken_at) AS part, strftime('%Y-%m-%dT%H:%M:%SZ', last_taken, 'unixepoch') AS as_of,
       uid_of(id, finding, unit, kind, status, base, new, change, name, taken_at, commit_id, good_uid, good_commit, via, note, link,
              decided_by, decided_at) AS digest,
       finding, metric, unit, runner, scope, subject, function, file, file_name, case_name, kind, shape, status, base, new, change,
       since_uid, name, taken_at, commit_id, good_uid, good_commit, via, note, link, decided_by, decided_at
FROM series_findings WHERE id NOT NULL GROUP BY id;

CREATE TEMP TABLE own_removals AS
SELECT uid, (SELECT max(made_at) FROM main.run_edits WHERE run_uid = r.uid) AS edited_at FROM removed_runs r
WHERE (home = :benchmark) IS NOT FALSE;

-- The lake's newest row about each of those, as duckdb/known.sql prints it. A finding's `edited_at` is its `as_of`.
CREATE TEMP TABLE lake_rows (key TEXT PRIMARY KEY, kind, digest, edited_at, published_at, figures, batch, run_uid, good_uid, part);
