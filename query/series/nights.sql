-- Groups the runs into nights. The runs of one commit that begin within 12 hours of the first are repetitions.
INSERT INTO series_nights
SELECT id, benchmark,
       night_of(unixepoch(taken_at), id, commit_id NOT NULL)
         OVER (PARTITION BY benchmark, commit_id ORDER BY taken_at, id ROWS UNBOUNDED PRECEDING),
       unixepoch(taken_at), substr(uid, 1, 8), iif(commit_id IS NULL, 0, item_id(commit_id)),
       iif(split_by IS NULL, NULL, coalesce((SELECT value FROM run_tags WHERE (run_id, key) = (id, split_by)), '')),
       shape = 'results', iterations, is_accepted
FROM series_rules CROSS JOIN runs USING (benchmark);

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
