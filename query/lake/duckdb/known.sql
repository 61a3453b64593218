-- For DuckDB: the lake's newest row about each run in keys.csv, and about each finding that is there or began with one.
CREATE TABLE keys AS FROM staged('keys', {'key': 'VARCHAR'});

SELECT key, kind, digest, edited_at, published_at, figures, batch, run_uid, good_uid,
       regexp_extract(filename, 'benchmark=[^/|\n]*/month=[^/|\n]*')
FROM (SELECT uid AS key, 'run' AS kind, digest, edited_at, published_at, figures, batch, '' AS run_uid, '' AS good_uid, filename
      FROM lake_runs WHERE uid IN (FROM keys)
      UNION ALL
      SELECT own_id, 'finding', digest, as_of, published_at, '', '', run_uid, coalesce(good_uid, ''), filename
      FROM lake_findings WHERE own_id IN (FROM keys) OR run_uid IN (FROM keys))
QUALIFY row_number() OVER (PARTITION BY key ORDER BY published_at DESC, digest DESC, batch DESC) = 1;
