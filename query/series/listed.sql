-- The lasting changes, or those with :status, newest first.
SELECT *, finding AS id, case_name AS "case", commit_id AS "commit",
       iif(decided_at IS NULL, NULL,
           'decided on ' || substr(decided_at, 1, 10) || coalesce(' by ' || decided_by, '') || coalesce(': ' || note, '')
           || coalesce(' ' || link, '')) AS decision
FROM series_findings f WHERE kind <> 'outlier' AND (status = :status) IS NOT FALSE
ORDER BY coalesce((SELECT taken_at FROM series_findings WHERE number = f.part_of), taken_at) DESC, benchmark,
         iif(case_name IS NULL, NULL, finding), part_of NOT NULL, metric, abs(change) DESC, finding;
