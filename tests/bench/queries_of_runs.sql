-- Queries as a user would write them, of two large runs: :base and :new, in :metric, about :function.
-- Each has a title, and an empty line before it. One that is marked (profdb) is slow in other clients.

-- the costliest functions
SELECT function, self, total FROM flat_profile WHERE run_id = :new AND metric = :metric
ORDER BY self DESC, function LIMIT 10;

-- self cost by file
SELECT file, sum(self) FROM flat_profile WHERE run_id = :new AND metric = :metric GROUP BY file ORDER BY 2 DESC;

-- two runs' functions side by side
SELECT function, metric, a.self, b.self FROM flat_profile a JOIN flat_profile b USING (function, metric)
WHERE a.run_id = :base AND b.run_id = :new ORDER BY b.self - a.self DESC;

-- functions that are gone
SELECT a.function, a.total FROM flat_profile a
LEFT JOIN flat_profile b ON b.run_id = :new AND b.metric = a.metric AND b.key = a.key
WHERE a.run_id = :base AND a.metric = :metric AND b.key IS NULL ORDER BY a.total DESC;

-- a function's callers
SELECT caller, cost FROM call_edges WHERE run_id = :new AND metric = :metric AND callee = :function ORDER BY cost DESC;

-- calls that grew
SELECT caller, callee, b.cost - a.cost AS growth FROM call_edges a JOIN call_edges b USING (caller, callee, metric)
WHERE a.run_id = :base AND b.run_id = :new AND metric = :metric ORDER BY growth DESC;

-- the costliest paths
SELECT path, self FROM call_tree WHERE run_id = :new AND metric = :metric ORDER BY self DESC, node_id LIMIT 10;

-- paths through a function (profdb)
SELECT * FROM call_tree WHERE run_id = :new AND path LIKE '%' || :function || '%';

-- paths that end in a function
SELECT path, total FROM call_tree WHERE run_id = :new AND metric = :metric AND function = :function ORDER BY total DESC;

-- costly paths that grew
SELECT b.path, b.self - a.self AS growth FROM call_tree a JOIN call_tree b USING (node_id, metric)
WHERE a.run_id = :base AND b.run_id = :new AND metric = :metric AND a.self > 0 ORDER BY growth DESC, node_id LIMIT 10;
