-- Puts offered_records into kept_findings. Of two records of one finding, the one that has seen more nights stays.
-- The levels break a tie, so that the order in which they come makes no difference.
REPLACE INTO main.kept_findings
SELECT * FROM offered_records o
WHERE NOT EXISTS (SELECT 1 FROM main.kept_findings k
                  WHERE k.id = o.id AND (k.anchor_at, k.is_pruned, k.before_level, k.after_level)
                                     >= (o.anchor_at, o.is_pruned, o.before_level, o.after_level))
ORDER BY anchor_at, is_pruned, before_level, after_level;

DELETE FROM offered_records;
