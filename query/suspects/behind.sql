-- The runs of :benchmark up to the latest of :behind, less those of :aside. A run whose commit is unknown stays.
WITH nearest AS (
  SELECT id, taken_at, name, commit_id FROM runs WHERE id IN (SELECT value FROM json_each(:behind))
  ORDER BY taken_at DESC, id DESC LIMIT 1)
SELECT (SELECT json_group_array(id) FROM runs
        WHERE benchmark = :benchmark AND taken_at <= n.taken_at AND id NOT IN (SELECT value FROM json_each(:aside))),
       name, commit_id
FROM nearest n;
