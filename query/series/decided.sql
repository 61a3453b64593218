-- What a decision on the finding :number is about: its nights up to the last, or as long as it lasted.
SELECT f.benchmark, coalesce(record, f.id), note, link, coalesce(r.uid, since_uid), coalesce(r.taken_at, f.taken_at)
FROM series_findings f LEFT JOIN runs r ON r.id = iif(is_fixed, last_run, judged_run) WHERE number = :number;
