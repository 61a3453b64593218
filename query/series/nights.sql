-- Groups the runs into nights. The runs of one commit that begin within 12 hours of the first are repetitions.
INSERT INTO series_nights
SELECT id, benchmark,
       night_of(unixepoch(taken_at), id, commit_id NOT NULL)
         OVER (PARTITION BY benchmark, commit_id ORDER BY taken_at, id ROWS UNBOUNDED PRECEDING),
       unixepoch(taken_at), substr(uid, 1, 8), iif(commit_id IS NULL, 0, item_id(commit_id)),
       iif(split_by IS NULL, NULL, coalesce((SELECT value FROM run_tags WHERE (run_id, key) = (id, split_by)), '')),
       shape = 'results', iif(shape = 'results', NULL, iterations), is_accepted, NULL, NULL
FROM series_rules CROSS JOIN runs USING (benchmark);

-- A profile that `import --results` has tied to a case is of the same night as its results.
UPDATE series_nights SET tied_run = t.results, tied_case = t.name, night = t.night
FROM (SELECT link.run_id AS profile, r.id AS results, c.value AS name, n.night
      FROM run_tags link CROSS JOIN run_tags c ON (c.run_id, c.key) = (link.run_id, 'case')
      CROSS JOIN runs r ON r.uid BETWEEN link.value AND link.value || 'g' CROSS JOIN series_nights n ON n.run_id = r.id
      WHERE link.key = 'results' AND length(link.value) >= 12 AND n.of_cases
      LIMIT iif(EXISTS (SELECT 1 FROM cases), -1, 0)) t
WHERE run_id = t.profile;

-- The profiles of different cases are different series. They are told apart as runners are.
UPDATE series_nights SET runner = coalesce(runner || ' ', '') || tied_case
WHERE tied_case NOT NULL AND benchmark IN (SELECT benchmark FROM series_rules WHERE has_tied_cases);

-- The runs in :judged are the last night of their benchmark, with their repetitions.
CREATE TEMP TABLE series_judged AS
SELECT benchmark, night, max(night) OVER (PARTITION BY benchmark) AS last
FROM json_each(:judged) CROSS JOIN series_nights ON run_id = value GROUP BY benchmark, night;

DELETE FROM series_nights
WHERE :judged NOT NULL AND night > (SELECT last FROM series_judged j WHERE j.benchmark = series_nights.benchmark);

UPDATE series_nights SET night = last FROM series_judged j
WHERE (j.benchmark, j.night) = (series_nights.benchmark, series_nights.night);

DROP TABLE series_judged;
CREATE INDEX temp.series_accepted ON series_nights (benchmark, night) WHERE is_accepted;
