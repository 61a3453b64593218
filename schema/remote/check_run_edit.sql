-- The :header of an edit of a run as a row of run_edits, if it is sound.
SELECT run_uid, made_at, uid_of(run_uid, made_at, home, kind, key, value) AS uid, home, kind, key, value
FROM (SELECT h ->> 'run_uid' AS run_uid, h ->> 'made_at' AS made_at, h ->> 'home' AS home, h ->> 'kind' AS kind,
             h ->> 'key' AS key, h ->> 'value' AS value, h
      FROM (SELECT :header AS h))
WHERE typeof(run_uid) = 'text' AND typeof(home) = 'text' AND home <> '' AND typeof(key) = 'text'
  AND (key <> '') = (kind = 'tag') AND typeof(value) IN ('text', 'null') AND made_at = strftime('%Y-%m-%dT%H:%M:%fZ', made_at)
  AND CASE kind
        WHEN 'removal' THEN value IS NULL
        WHEN 'tag' THEN 1
        WHEN 'commit_id' THEN 1
        WHEN 'name' THEN value <> ''
        WHEN 'benchmark' THEN value <> ''
        WHEN 'taken_at' THEN value = strftime('%Y-%m-%dT%H:%M:%SZ', value)
        WHEN 'is_accepted' THEN value IN ('0', '1')
        WHEN 'import' THEN json_type(h, '$.value.name') = 'text' AND json_type(h, '$.value.commit_id') IN ('text', 'null')
          AND h ->> '$.value.taken_at' = strftime('%Y-%m-%dT%H:%M:%SZ', h ->> '$.value.taken_at')
          AND (json_type(h, '$.value.iterations') = 'null'
               OR (json_type(h, '$.value.iterations') IN ('integer', 'real') AND h ->> '$.value.iterations' BETWEEN 1e-308 AND 1e308))
          AND json_type(h, '$.value.options') = 'object' AND json_type(h, '$.value.tags') = 'object'
          AND NOT EXISTS (SELECT 1 FROM json_each(h, '$.value.tags') WHERE type <> 'text')
      END
