-- Watches the functions that the finding :number is about.
WITH finding AS (
  SELECT f.*, coalesce(leader_id, f.function_id) AS leader
  FROM series_findings f LEFT JOIN series_aliases a ON (a.series, a.function_id) = (f.series, f.function_id)
  WHERE number = :number)
INSERT OR IGNORE INTO watched
SELECT leader FROM finding WHERE scope IN ('function', 'subtree', 'case') AND leader NOT NULL
UNION ALL
SELECT a.function_id FROM finding f CROSS JOIN series_aliases a ON (a.series, leader_id) = (f.series, leader)
WHERE scope IN ('function', 'subtree', 'case')
UNION ALL
SELECT n.id FROM finding f CROSS JOIN functions n
WHERE f.scope IN ('file', 'module') AND subject = iif(scope = 'file', n.file_name, module_key(n.module));
