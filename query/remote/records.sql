-- What belongs in kept_findings: the borrowed notes, and the finding of each decision, unless the run that it began
-- with is removed, or has been since.
SELECT json_set(note, '$.is_pruned', 1) FROM main.finding_notes WHERE is_borrowed
UNION ALL
SELECT finding FROM main.edit_log d
WHERE finding NOT NULL
  AND NOT EXISTS (SELECT 1 FROM removed_runs WHERE uid = finding ->> 'since_uid')
  AND NOT EXISTS (SELECT 1 FROM main.run_edits
                  WHERE run_uid = finding ->> 'since_uid' AND kind = 'removal' AND made_at > d.made_at);
