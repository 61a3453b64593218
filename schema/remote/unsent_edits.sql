-- The path and the header of each edit that the remote lacks, other than imports. With :benchmark, those of it, of
-- the runs that were moved to it, and the settings for all.
CREATE TEMP TABLE unsent_edits AS
SELECT path, header
FROM (SELECT folder_of(benchmark) || '/edits/' || uid || '.edit' AS path,
             json_object('kind', kind, 'benchmark', benchmark, 'subject', subject, 'value', value, 'note', note, 'link', link,
                         'last_uid', last_uid, 'last_at', last_at, 'author', author, 'finding', json(finding),
                         'made_at', made_at) AS header
      FROM main.edit_log WHERE :benchmark IS NULL OR benchmark IN (:benchmark, '')
      UNION ALL
      SELECT path, header FROM run_edit_files
      WHERE kind <> 'import'
        AND (:benchmark IS NULL OR home = :benchmark
             OR run_uid IN (SELECT run_uid FROM main.run_edits WHERE kind = 'benchmark' AND value = :benchmark))
      UNION ALL
      SELECT second_path, header FROM run_edit_files
      WHERE kind = 'benchmark' AND value <> home AND (value = :benchmark) IS NOT FALSE)
WHERE path NOT IN (SELECT path FROM remote_files);
