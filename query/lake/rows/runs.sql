-- The runs of :round, each with the name of its file. One that is removed has only its uid.
SELECT f.name, p.id, p.uid, r.name, commit_id, taken_at, format, shape, iterations, is_accepted, p.id IS NULL, batch, figures,
       digest, edited_at, published_at
FROM planned_runs p CROSS JOIN round_files f ON (f.lake_table, f.part) = ('runs', p.part) LEFT JOIN main.runs r ON r.id = p.id
WHERE round = :round AND (p.id IS NULL OR r.id NOT NULL);
