-- Decides which notes stand in kept_findings. That is where this warehouse lacks runs, and so might not find the same.
-- But while a finding's new level is still being measured, the next nights may date it better or refute it; so if its
-- nights are all here, they speak for themselves.
CREATE TEMP TABLE borrowing AS
SELECT id, is_borrowed AS was_borrowed,
       NOT EXISTS (SELECT 1 FROM removed_runs WHERE uid = note ->> 'since_uid')
       AND (note ->> 'is_pruned' OR EXISTS (
              SELECT 1 FROM remote_runs
              WHERE (folder, is_here) = (folder_of(benchmark), 0)
                AND (note ->> 'last_at' < note ->> 'anchor_at' OR taken_at >= note ->> 'first_at'))) AS is_borrowed
FROM main.finding_notes WHERE (benchmark = :benchmark) IS NOT FALSE;

DELETE FROM main.kept_findings WHERE id IN (SELECT id FROM borrowing WHERE was_borrowed AND NOT is_borrowed);

UPDATE main.finding_notes SET is_borrowed = NOT is_borrowed WHERE id IN (SELECT id FROM borrowing WHERE was_borrowed <> is_borrowed);
