-- Takes off the record the findings that began with a run in :removed, or whose benchmark has no other runs.
WITH removed AS MATERIALIZED (SELECT id, uid, benchmark FROM runs WHERE id IN (SELECT value FROM json_each(:removed)))
DELETE FROM kept_findings AS k
WHERE benchmark IN (SELECT benchmark FROM removed)
  AND (since_uid IN (SELECT uid FROM removed)
       OR NOT EXISTS (SELECT 1 FROM runs WHERE benchmark = k.benchmark AND id NOT IN (SELECT id FROM removed)));
