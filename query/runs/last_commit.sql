-- First the commit of the last of :runs, and whether they all have it.
SELECT commit_id, min(coalesce(commit_id, '')) OVER () = max(commit_id) OVER () FROM runs
WHERE id IN (SELECT value FROM json_each(:runs)) ORDER BY taken_at DESC, id DESC;
