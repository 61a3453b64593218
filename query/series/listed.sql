-- The lasting changes, or those with :status, newest first.
SELECT id, benchmark, metric, unit, scope, function, file, case_name, kind, status, base, new, since, name, taken_at,
       commit_id, good_commit, via, note, link, change, shape, module, runner, good_name, good_at, decided_by, decided_at
FROM series_findings WHERE kind <> 'outlier' AND (status = :status) IS NOT FALSE
ORDER BY taken_at DESC, benchmark, metric, abs(change) DESC, id
