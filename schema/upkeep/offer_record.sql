-- Adds the JSON object :record to offered_records, if it has all that a row of kept_findings must.
INSERT INTO offered_records
SELECT r ->> 'id', r ->> 'benchmark', r ->> 'metric', r ->> 'runner', r ->> 'per_iteration', r ->> 'unit', r ->> 'scope',
       r ->> 'subject', r ->> 'function', r ->> 'file', r ->> 'file_name', r ->> 'module', r ->> 'case_name', r ->> 'kind',
       r ->> 'shape', r ->> 'base', r ->> 'new', r ->> 'change', r ->> 'via', r ->> 'good_uid', r ->> 'good_name',
       r ->> 'good_at', r ->> 'good_commit', r ->> 'since_uid', r ->> 'name', r ->> 'taken_at', r ->> 'commit_id',
       r ->> 'until_at', r ->> 'before_level', r ->> 'after_level', r ->> 'anchor_at', r ->> 'is_fixed', r ->> 'is_pruned'
FROM (SELECT :record AS r)
WHERE NOT EXISTS (SELECT 1 FROM pragma_table_info('kept_findings', 'main') c
                  WHERE NOT instr(iif("notnull", '', 'null ') || iif(c.type = 'TEXT', 'text', 'integer real'),
                                  coalesce(json_type(r, '$.' || c.name), 'null')))
  AND NOT EXISTS (SELECT 1 FROM json_each(r) WHERE type = 'real' AND abs(atom) > 1e308);
