-- --thread: keeps the samples of the threads whose label, name or number is in :names.
DELETE FROM kept_samples
WHERE run_id << 32 | coalesce(thread_id, 0) NOT IN (
  SELECT run_id << 32 | threads.id
  FROM scope_runs CROSS JOIN threads USING (run_id) CROSS JOIN json_each(:names) wanted
  WHERE wanted.value IN (label, name, number));
