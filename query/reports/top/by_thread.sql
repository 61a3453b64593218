-- Groups by thread, or if :by says so by the label `rank`. A thread with no cost counts too.
DROP TABLE IF EXISTS temp.groups;
CREATE TEMP TABLE groups AS
SELECT name, sum(value) AS self
FROM (SELECT iif(:by = 'rank', (SELECT labels ->> 'rank' FROM label_sets WHERE id = label_set_id),
                 (SELECT label FROM threads t WHERE (t.run_id, t.id) = (s.run_id, thread_id))) AS name, value
      FROM scope_samples s
      UNION ALL
      SELECT label, 0 FROM scope_runs CROSS JOIN threads USING (run_id) WHERE :by = 'thread' AND NOT :picks_samples
      UNION ALL
      SELECT labels ->> 'rank', 0 FROM label_sets
      WHERE :by = 'rank' AND NOT :picks_samples
        AND id IN (SELECT label_set_id FROM scope_runs CROSS JOIN samples USING (run_id)))
GROUP BY name;

CREATE TEMP VIEW scope_groups AS
SELECT coalesce(name, '') AS id, name, NULL AS file, NULL AS module, NULL AS line, self, self AS total,
       self AS total_min, 'exact' AS total_kind, NULL AS calls, NULL AS cycle, NULL AS function_id
FROM groups;
