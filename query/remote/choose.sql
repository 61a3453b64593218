-- The nights of the remote's benchmarks, or of :benchmark, and which of them are wanted: all, or the :last few and
-- those that the findings need. The runs that are only here count as nights too, but not among the last.
CREATE TEMP TABLE remote_nights AS
WITH every AS (
  SELECT rowid AS number, uid, folder, taken_at, mark, is_accepted, is_here, is_pruned, 1 AS is_remote FROM remote_runs
  UNION ALL
  SELECT -id, uid, folder_of(benchmark), taken_at,
         night_mark(commit_id, (SELECT value FROM main.run_tags WHERE (run_id, key) = (id, 'results')), uid), 0, 1, 0, 0
  FROM main.runs WHERE (benchmark = :benchmark) IS NOT FALSE AND uid NOT IN (SELECT uid FROM remote_runs))
SELECT *, night_of(unixepoch(taken_at), abs(number), 1)
            OVER (PARTITION BY folder, mark ORDER BY taken_at, number ROWS UNBOUNDED PRECEDING) AS night
FROM every WHERE (folder = folder_of(:benchmark)) IS NOT FALSE;

CREATE INDEX temp.remote_nights_by_time ON remote_nights (folder, taken_at);

CREATE TEMP TABLE wanted_nights (folder, night, PRIMARY KEY (folder, night)) WITHOUT ROWID;

INSERT INTO wanted_nights
SELECT folder, night
FROM (SELECT folder, night, max(is_here) AS is_here,
             sum(max(is_remote)) OVER (PARTITION BY folder ORDER BY night DESC) AS age
      FROM remote_nights GROUP BY folder, night)
WHERE is_here OR (age <= :last) IS NOT FALSE;

-- A regression that may stand needs its dating nights, and the one that its levels were measured against. One that no
-- decision is about is settled by a later accepted night, so that comes in their place. Which series such a night is
-- of shows only once it is read, so where there are kinds of runner, they all come.
WITH standing AS MATERIALIZED (
  SELECT folder_of(n.benchmark) AS folder, n.note ->> 'first_at' AS first_at, n.note ->> 'taken_at' AS since_at,
         n.note ->> 'last_at' AS last_at, n.note ->> 'anchor_at' AS anchor_at, n.note ->> 'runner' AS runner, e.value AS decision
  FROM main.finding_notes n LEFT JOIN standing_edits e ON (e.kind, e.benchmark, e.subject) = ('triage', n.benchmark, n.id)
  WHERE :last NOT NULL AND n.note ->> 'kind' = 'regression' AND NOT n.note ->> 'is_fixed'
    AND coalesce(e.value, 'open') IN ('open', 'investigating')),
settled AS (
  SELECT *, (SELECT min(taken_at) FROM remote_nights
             WHERE folder = s.folder AND taken_at >= since_at AND is_accepted AND decision IS NULL) AS accepted_at
  FROM standing s)
INSERT OR IGNORE INTO wanted_nights
SELECT folder, night FROM settled CROSS JOIN remote_nights USING (folder)
WHERE ((accepted_at IS NULL OR runner NOT NULL) AND (taken_at BETWEEN first_at AND last_at OR taken_at = anchor_at))
   OR (is_accepted AND (taken_at = accepted_at OR (taken_at > accepted_at AND runner NOT NULL)));
