-- The runs of `other` (those in :runs, or else all) that `main` lacks: their ids, their number, and how many
-- others it has. Of runs that match each other, the first is taken.
SELECT json_group_array(id), count(*), (SELECT count(*) FROM other.runs) - count(*)
FROM (SELECT min(id) AS id FROM other.runs o
      WHERE (:runs IS NULL OR id IN (SELECT value FROM json_each(:runs)))
        AND NOT EXISTS (SELECT 1 FROM main.runs WHERE uid = o.uid)
        AND NOT EXISTS (SELECT 1 FROM main.runs m
                        WHERE m.checksum = o.checksum
                          AND (+m.benchmark, +m.name, +m.taken_at, m.commit_id) IS (o.benchmark, o.name, o.taken_at, o.commit_id))
      GROUP BY checksum, benchmark, name, taken_at, commit_id);
