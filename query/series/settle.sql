-- Which series are current. One whose runner was not used tonight must not raise last night's alarm again; but
-- the profiles of one job, or of two jobs on one day, may be hours apart. With :has_judged runs, only theirs count.
UPDATE series SET
  is_superseded = (last_night, last_taken, last_run) < (sibling_night, sibling_taken, sibling_run),
  is_current = last_night = latest_night OR (NOT :has_judged AND last_taken > latest_taken - 20 * 60 * 60)
FROM (SELECT id AS same, max(last_night) OVER benchmark AS latest_night, max(last_taken) OVER benchmark AS latest_taken,
             first_value(last_night) OVER siblings AS sibling_night, first_value(last_taken) OVER siblings AS sibling_taken,
             first_value(last_run) OVER siblings AS sibling_run
      FROM series
      WINDOW benchmark AS (PARTITION BY benchmark),
             siblings AS (PARTITION BY benchmark, metric, runner, of_cases
                          ORDER BY last_night DESC, last_taken DESC, last_run DESC))
WHERE id = same;

DELETE FROM series WHERE :has_judged AND (benchmark, metric, runner IS NULL, coalesce(runner, ''), of_cases) NOT IN (
  SELECT benchmark, metric, runner IS NULL, coalesce(runner, ''), of_cases FROM series WHERE is_current);
