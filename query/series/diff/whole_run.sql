-- The whole run gets a row for a change that no function accounts for. It is the item NULL.
INSERT INTO diff_costs (is_new, self)
SELECT column1, column2 FROM (VALUES (0, :base * :base_runs), (1, :new * :new_runs))
WHERE EXISTS (SELECT 1 FROM series_changes WHERE scope = 'run');
