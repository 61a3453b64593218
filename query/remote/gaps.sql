-- Brings `gaps` up to date: the stretches of nights that were neither wanted nor pruned.
CREATE TEMP TABLE new_gaps AS
WITH nights AS (
  SELECT folder, night, min(taken_at) AS taken_at, w.night NOT NULL AS is_wanted
  FROM remote_nights LEFT JOIN wanted_nights w USING (folder, night) WHERE NOT is_pruned GROUP BY folder, night),
stretches AS (SELECT *, sum(is_wanted) OVER (PARTITION BY folder ORDER BY night) AS stretch FROM nights)
SELECT benchmark, from_at, until_at
FROM (SELECT folder, min(taken_at) AS from_at, max(taken_at) AS until_at FROM stretches WHERE NOT is_wanted GROUP BY folder, stretch)
JOIN (SELECT benchmark, folder_of(benchmark) AS folder FROM main.runs GROUP BY benchmark) USING (folder);

DELETE FROM main.gaps
WHERE folder_of(benchmark) IN (SELECT folder FROM remote_nights WHERE is_remote)
  AND (benchmark, from_at, until_at) IN (SELECT * FROM main.gaps EXCEPT SELECT * FROM new_gaps);

INSERT OR IGNORE INTO main.gaps SELECT * FROM new_gaps;
