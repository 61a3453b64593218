-- Joins the findings in profiles with those of the cases that the profiles are tied to. `finding` is the id that they then
-- share, and `part_of` the case's number.

-- What the case's result did meanwhile: in the metric of the same name, or else for a time in its first.
UPDATE series_findings AS f SET result_change = (
  WITH results AS (
    SELECT n.night >= f.night OR r.run_id < 0 AS is_after, v.cost
    FROM series_runs r CROSS JOIN series_nights n USING (run_id)
    CROSS JOIN series_case_costs v ON v.run_id = n.tied_run AND v.series = (
      SELECT id FROM series s WHERE s.benchmark = f.benchmark AND of_cases AND (s.metric = f.metric OR NOT (s.is_memory OR f.is_memory))
      ORDER BY s.is_rate, s.metric <> 'time')
    WHERE r.series = f.series AND is_case_named(v.name, v.package, f.case_name)
      AND r.night BETWEEN (SELECT night FROM series_nights WHERE run_id = f.first_run)
                      AND (SELECT night FROM series_nights WHERE run_id = f.last_run))
  SELECT avg(cost) FILTER (WHERE is_after) / avg(cost) FILTER (WHERE NOT is_after) - 1 FROM results)
WHERE NOT of_cases AND case_name NOT NULL AND kind <> 'outlier';

-- The noisier of the two may be dated a night or two apart.
UPDATE series_findings AS f SET part_of = (
  SELECT number FROM (
    SELECT c.number, abs(coalesce(unixepoch(c.taken_at), c.last_taken) - coalesce(unixepoch(f.taken_at), f.last_taken)) AS distance,
           coalesce(unixepoch(c.taken_at), c.last_taken) - unixepoch(c.good_at) AS gap, abs(c.change) AS size
    FROM series_findings c
    WHERE (c.benchmark, c.scope, c.kind, c.is_fixed) = (f.benchmark, 'case', f.kind, f.is_fixed)
      AND is_case_named(c.case_name, c.file_name, f.case_name) AND (c.metric = f.metric OR NOT (c.is_memory OR f.is_memory))
      AND (c.runner IS NULL OR instr(f.runner, c.runner) = 1))
  WHERE distance <= 2.5 * abs(gap) ORDER BY distance, size DESC)
WHERE NOT of_cases AND case_name NOT NULL AND kind IN ('regression', 'improvement');

-- They alarm once, when the first of them is proven. A decision on the case holds, or else one on a function.
UPDATE series_findings AS c
SET is_new = c.is_new AND p.are_new, part = p.function, part_change = p.change, part_via = p.via,
    unexplained = iif(abs(c.change) > abs(p.explained), c.change - p.explained, 0),
    (status, note, link, decided_by, decided_at) = (
      SELECT status, note, link, decided_by, decided_at FROM series_findings o WHERE c.number IN (o.number, o.part_of)
      ORDER BY decided_at IS NULL, o.part_of NOT NULL, decided_at DESC)
FROM (SELECT part_of, function, change, via, max(abs(change)),
             (SELECT min(is_new) FROM series_findings WHERE part_of = f.part_of) AS are_new,
             (SELECT total(change) FROM series_findings WHERE (part_of, series) = (f.part_of, f.series)) AS explained
      FROM series_findings f WHERE part_of NOT NULL GROUP BY part_of) p
WHERE c.number = p.part_of;

UPDATE series_findings AS f
SET (finding, is_new, status, note, link, decided_by, decided_at, case_name, dates)
  = (c.id, c.is_new, c.status, c.note, c.link, c.decided_by, c.decided_at, c.case_name, NULL)
FROM series_findings c WHERE c.number = f.part_of;

UPDATE series_findings SET bearing = CASE
  WHEN part_of NOT NULL THEN format('%.1f points of the change in %s', abs(100 * change), case_name)
  WHEN unexplained NOT NULL THEN iif(abs(unexplained) < 0.0005, 'the functions below explain all of it',
                                     format('the functions below leave %.1f points unexplained', abs(100 * unexplained)))
  ELSE format('the result of %s got %.1f%% %s at the same time', case_name, abs(100 * result_change),
              iif(result_change < 0, 'better', 'worse')) END
WHERE coalesce(part_of, unexplained, result_change) NOT NULL;
