-- Each series' latest runs, oldest first.
SELECT t.*, metric, unit FROM inbox_trends t JOIN inbox_series USING (benchmark, series) ORDER BY benchmark, series, t.taken_at, t.run;
