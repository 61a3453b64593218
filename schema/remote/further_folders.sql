-- Adds the folders of the runs that were moved to :benchmark, and gives those that are new.
INSERT OR IGNORE INTO listed_folders
SELECT folder_of(home) FROM (SELECT * FROM main.run_edits UNION ALL SELECT * FROM arrived_run_edits)
WHERE kind = 'benchmark' AND value = :benchmark RETURNING folder;
