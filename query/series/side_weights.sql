-- What each run's costs are multiplied by, once they are in the series' unit, to add up to the mean of its side. An
-- integer stays one unless it is divided.
DROP VIEW IF EXISTS temp.series_shares;
CREATE TEMP VIEW series_shares AS
SELECT night AS is_new, row_number() OVER (ORDER BY night, taken) - 1 AS place, run_id, stored_id, factor, conversion,
       total, period, per_work, per_work * iif(count(*) OVER side = 1, 1, 1.0 / count(*) OVER side) AS share
FROM series_weights WINDOW side AS (PARTITION BY night);
