-- The name and benchmark of :run, and the runs before and after it there.
SELECT name, benchmark,
       (SELECT id FROM runs WHERE benchmark = r.benchmark AND (taken_at, id) < (r.taken_at, r.id)
        ORDER BY taken_at DESC, id DESC),
       (SELECT id FROM runs WHERE benchmark = r.benchmark AND (taken_at, id) > (r.taken_at, r.id)
        ORDER BY taken_at, id)
FROM runs r WHERE id = :run;
