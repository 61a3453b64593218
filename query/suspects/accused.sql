-- The finding :number, with the profiles of its last good night and of the first on its new level. Those of a case are
-- the ones that are tied to it, and their evidence is sought in the function that explains most of it.
WITH finding AS MATERIALIZED (
  SELECT *, iif(until IS NULL, since, until) AS bad_run FROM series_findings WHERE number = :number),
part AS MATERIALIZED (
  SELECT * FROM series_findings WHERE :number IN (number, part_of) ORDER BY part_of IS NULL, abs(change) DESC LIMIT 1),
profiles AS MATERIALIZED (
  SELECT id, metric FROM series s
  WHERE iif((SELECT of_cases FROM part),
            NOT of_cases AND (benchmark, is_memory) = (SELECT benchmark, is_memory FROM part)
              AND (SELECT is_case_named(subject, file_name, tied_case) FROM part, series_nights WHERE run_id = s.last_run),
            id = (SELECT series FROM part))
  ORDER BY last_night DESC LIMIT 1),
nights (run_id, runs) AS (
  SELECT n.run_id, (SELECT json_group_array(r.run_id) FROM profiles p CROSS JOIN series_runs r ON (r.series, r.night) = (p.id, n.night))
  FROM finding f CROSS JOIN series_nights n ON n.run_id IN (good_run, bad_run))
SELECT f.id, p.scope, p.subject, p.function, iif(p.of_cases, NULL, p.file), p.file_name, coalesce((SELECT metric FROM profiles), p.metric),
       coalesce((SELECT unit FROM series WHERE id = (SELECT id FROM profiles)), p.unit), p.via,
       f.good_commit, iif(f.until IS NULL, f.commit_id, (SELECT commit_id FROM runs WHERE runs.id = f.until)),
       f.good_name, iif(f.until IS NULL, f.name, (SELECT name FROM runs WHERE runs.id = f.until)),
       p.before_level, p.after_level,
       (SELECT runs FROM nights WHERE run_id = f.good_run), (SELECT runs FROM nights WHERE run_id = bad_run), p.judged_run,
       iif(f.of_cases, f.subject, NULL), f.file_name, iif(f.of_cases, f.metric, NULL), f.unit, f.judged_run
FROM finding f, part p;
