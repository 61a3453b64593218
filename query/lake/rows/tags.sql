-- The tags of the runs of :round.
SELECT id, key, value FROM planned_runs CROSS JOIN main.run_tags ON run_id = id WHERE round = :round;
