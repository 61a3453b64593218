-- Queries as a user would write them, of a long history. :base and :new are two nights of :benchmark.
-- The form is that of queries_of_runs.sql.

-- two nights' paths side by side (profdb)
SELECT path, a.total, b.total FROM call_tree a JOIN call_tree b USING (path) WHERE a.run_id = :base AND b.run_id = :new;

-- paths that are new (profdb)
SELECT b.path, b.total FROM call_tree b LEFT JOIN call_tree a ON a.path = b.path AND a.run_id = :base
WHERE b.run_id = :new AND a.path IS NULL;

-- the functions of either night (profdb)
SELECT function, a.self, b.self FROM (SELECT * FROM flat_profile WHERE run_id = :base) a
FULL JOIN (SELECT * FROM flat_profile WHERE run_id = :new) b USING (function, metric);

-- each function beside the next run's (profdb)
SELECT a.key, a.self, b.self FROM flat_profile a LEFT JOIN flat_profile b ON b.run_id = a.run_id + 1 AND b.key = a.key
WHERE a.run_id = :base;

-- a first look (profdb)
SELECT * FROM flat_profile;

-- a function in every run
SELECT * FROM flat_profile WHERE function = :function;

-- a function's callers in every run (profdb)
SELECT * FROM call_edges WHERE callee = :function;

-- a function from night to night
SELECT name, self, self_change FROM flat_changes WHERE benchmark = :benchmark AND key = :function;

-- what changed most in a night
SELECT key, self_change FROM flat_changes WHERE run_id = :new AND metric = :metric ORDER BY abs(self_change) DESC;

-- the costliest functions of a commit
SELECT benchmark, function, self FROM runs JOIN flat_profile ON run_id = id
WHERE commit_id = (SELECT commit_id FROM runs WHERE id = :new) ORDER BY self DESC, benchmark, function LIMIT 10;
