-- Gives the batch :name those of the planned runs from :first to :last that are in none, and have not been removed since.
UPDATE planned_runs SET batch = :name, round = :round, is_new = 1
WHERE number BETWEEN :first AND :last AND batch IS NULL AND EXISTS (SELECT 1 FROM main.runs r WHERE r.id = planned_runs.id);
