-- The runs of :benchmark, of a :kind, :among some, and from the day :since to the day :until, that have each of :words.
WITH words AS MATERIALIZED (SELECT lower(value) AS word FROM json_each(:words))
SELECT id FROM runs r
WHERE (benchmark = :benchmark) IS NOT FALSE AND ((shape = 'results') = (:kind = 'results')) IS NOT FALSE
  AND (taken_at >= :since) IS NOT FALSE AND (substr(taken_at, 1, 10) <= :until) IS NOT FALSE
  AND (:among IS NULL OR id IN (SELECT value FROM json_each(:among)))
  AND NOT EXISTS (
    SELECT 1 FROM words
    WHERE word <> CAST(id AS TEXT)
      AND NOT instr(lower(name || ' ' || benchmark || ' ' || coalesce(commit_id, '') || ' ' || taken_at || ' ' || format), word)
      AND NOT EXISTS (SELECT 1 FROM run_tags WHERE run_id = r.id AND instr(lower(key || '=' || value), word)));
