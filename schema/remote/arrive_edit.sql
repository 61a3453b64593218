-- Puts the :header of a setting or a decision into arrived_edits, if it is sound and has the uid :uid.
INSERT INTO arrived_edits
SELECT :uid, *
FROM (SELECT h ->> 'kind' AS kind, h ->> 'benchmark' AS benchmark, h ->> 'subject' AS subject, h ->> 'value' AS value,
             h ->> 'note' AS note, h ->> 'link' AS link, h ->> 'last_uid' AS last_uid, h ->> 'last_at' AS last_at,
             h ->> 'author' AS author, h ->> 'finding' AS finding, h ->> 'made_at' AS made_at
      FROM (SELECT :header AS h))
WHERE uid_of(kind, benchmark, subject, value, note, link, last_uid, last_at, author, finding, made_at) = :uid
  AND benchmark NOT NULL AND subject NOT NULL AND made_at = strftime('%Y-%m-%dT%H:%M:%fZ', made_at)
  AND CASE kind WHEN 'setting' THEN finding IS NULL
                WHEN 'triage' THEN value IN ('accepted', 'noise', 'investigating', 'open')
                                   AND json_type(:header, '$.finding') = 'object'
                                   AND (:header ->> '$.finding.id', :header ->> '$.finding.benchmark') = (subject, benchmark) END;
