-- The findings whose id starts with :text. If there is none, those that may have had such an id: on record, or while
-- they were dated a few nights from where they are now.
WITH now (number, id) AS MATERIALIZED (
  SELECT DISTINCT coalesce(part_of, number), finding FROM series_findings WHERE substr(id, 1, length(:text)) = :text),
near AS (
  SELECT f.*, (SELECT min(night) FROM (SELECT DISTINCT night FROM series_runs WHERE series = f.series AND night <= f.night
                                       ORDER BY night DESC LIMIT 4)) AS earliest,
         (SELECT max(night) FROM (SELECT DISTINCT night FROM series_runs WHERE series = f.series AND night >= f.night
                                  ORDER BY night LIMIT 4)) AS last
  FROM series_findings f WHERE id NOT NULL AND NOT EXISTS (SELECT 1 FROM now)),
once (number, id, earlier) AS (
  SELECT coalesce(part_of, number), finding, record FROM near
  UNION ALL
  SELECT coalesce(part_of, number), finding,
         short_id_of(n.benchmark, metric, scope, subject, coalesce(other.file_name, n.file_name), uid)
  FROM near n CROSS JOIN series_runs r ON r.series = n.series AND r.night BETWEEN earliest AND last
  CROSS JOIN runs ON runs.id = run_id
  LEFT JOIN functions other ON other.key = subject AND n.file_name NOT NULL AND other.id IN (
    SELECT n.function_id UNION SELECT leader_id FROM series_aliases WHERE (series, function_id) = (n.series, n.function_id)
    UNION SELECT function_id FROM series_aliases WHERE (series, leader_id) = (n.series, n.function_id)))
SELECT count(*), min(number), substr(group_concat(id, ', '), 1, 200)
FROM (SELECT number, id FROM now UNION SELECT number, id FROM once WHERE substr(earlier, 1, length(:text)) = :text);
