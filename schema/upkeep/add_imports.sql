-- Adds the import of :run to run_edits, unless the one that holds is the same. It comes after the run's other edits,
-- and after the import of a run of the same second, so that every warehouse can put the two in this order.
-- With no :run, all runs are taken as imported at the start of 1970, in the order of their ids. So two copies of a
-- warehouse that are migrated have the same edits, and any edit that someone makes is later.
INSERT INTO main.run_edits
SELECT uid, made_at, uid_of(uid, made_at, benchmark, 'import', '', value), benchmark, 'import', '', value
FROM (SELECT uid, benchmark,
             iif(:run IS NULL, strftime('%Y-%m-%dT%H:%M:%fZ', id / 1000.0, 'unixepoch'),
                 (SELECT max(strftime('%Y-%m-%dT%H:%M:%fZ'),
                             coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', max(made_at), '+0.001 seconds'), ''))
                  FROM main.run_edits
                  WHERE run_uid IN (r.uid, (SELECT uid FROM main.runs
                                            WHERE (benchmark, taken_at) = (r.benchmark, r.taken_at) AND id < r.id
                                            ORDER BY id DESC LIMIT 1)))) AS made_at,
             -- quote() keeps every digit of a real number.
             json_object('name', name, 'taken_at', taken_at, 'commit_id', commit_id,
                         'iterations', json(lower(quote(iterations))), 'checksum', lower(hex(checksum)),
                         'options', json(options),
                         'tags', json((SELECT json_group_object(key, value) FROM main.run_tags WHERE run_id = r.id)))
               AS value
      FROM main.runs r WHERE id BETWEEN coalesce(:run, 0) AND coalesce(:run, 9e18)) made
WHERE value IS NOT (SELECT value FROM main.run_edits WHERE run_uid = made.uid AND kind IN ('import', 'removal')
                    ORDER BY made_at DESC, uid DESC LIMIT 1);
