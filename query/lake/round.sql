-- Names the files that describe the runs of :round. The :last round also has those that need no figures, and the
-- findings. A run's row comes after its figures, so that a reader who finds it finds them.
UPDATE planned_runs SET round = :round WHERE :last AND round IS NULL AND batch NOT NULL;
UPDATE planned_runs SET published_at = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE round = :round AND published_at IS NULL;
UPDATE planned_findings SET published_at = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE :last AND published_at IS NULL;

INSERT INTO round_files (lake_table, part, name)
SELECT 'runs', part, substr(uid_of(group_concat(uid || digest || batch || published_at)), 1, 16)
FROM planned_runs WHERE round = :round GROUP BY part
UNION ALL
SELECT 'findings', part, substr(uid_of(group_concat(id || digest || published_at)), 1, 16)
FROM planned_findings WHERE :last GROUP BY part;

-- An engine cannot define a view on a table that has no file.
INSERT INTO round_files (lake_table, part, name)
SELECT value, iif(value IN ('functions', 'stacks'), NULL, :empty_partition), 'empty' FROM json_each(:tables) t
WHERE :last AND NOT EXISTS (SELECT 1 FROM lake_files WHERE lake_table = t.value)
  AND NOT EXISTS (SELECT 1 FROM round_files WHERE lake_table = t.value)
  AND (value NOT IN ('functions', 'stacks') OR NOT EXISTS (SELECT 1 FROM round_files WHERE lake_table = 'samples'));
