-- The files of the wanted runs whose imports are new here, in the order that gives the runs their ids.
SELECT path
FROM live_run_files f CROSS JOIN remote_runs r ON r.uid = run_uid
WHERE run_uid IN (SELECT uid FROM remote_nights JOIN wanted_nights USING (folder, night) WHERE NOT is_pruned)
  AND NOT EXISTS (SELECT 1 FROM main.run_edits e
                  WHERE (e.run_uid, e.made_at) = (f.run_uid, f.made_at) AND substr(e.uid, 1, 8) = edit)
ORDER BY r.taken_at, made_at, path;
