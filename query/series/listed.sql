-- The lasting changes, or those with :status, newest first.
SELECT *, case_name AS "case", commit_id AS "commit",
       iif(decided_at IS NULL, NULL,
           'decided on ' || substr(decided_at, 1, 10) || coalesce(' by ' || decided_by, '') || coalesce(': ' || note, '')
           || coalesce(' ' || link, '')) AS decision
FROM series_findings WHERE kind <> 'outlier' AND (status = :status) IS NOT FALSE
ORDER BY taken_at DESC, benchmark, metric, abs(change) DESC, id;
