-- The findings that have a file in this round, each with the name of that. A case and the functions that explain it
-- share an id, and each has one of its own.
SELECT f.name, coalesce(finding, id), id, metric, unit, runner, scope, subject, function, file, file_name, case_name, kind, shape, status, base, new,
       change, since_uid, p.name, taken_at, commit_id, good_uid, good_commit, via, note, link, decided_by, decided_at, as_of,
       digest, published_at
FROM planned_findings p JOIN round_files f ON (f.lake_table, f.part) = ('findings', p.part);
