-- The last :limit of the runs in :runs, or else of :benchmark, or else of all; oldest first.
SELECT r.id, r.name, r.benchmark, r.commit_id AS "commit", r.taken_at, r.format, m.name AS metric, m.unit, rm.total,
       r.iterations, r.uid,
       (SELECT group_concat(key || '=' || value, ' ') FROM run_tags WHERE run_id = r.id) AS tags,
       iif(r.is_accepted, 'accepted', NULL) AS baseline
FROM (SELECT * FROM runs
      WHERE (:runs IS NULL OR id IN (SELECT value FROM json_each(:runs))) AND (:benchmark IS NULL OR benchmark = :benchmark)
      ORDER BY taken_at DESC, id DESC LIMIT :limit) r
CROSS JOIN run_metrics rm ON rm.run_id = r.id AND rm.is_default
CROSS JOIN metrics m ON m.id = rm.metric_id
ORDER BY r.taken_at, r.id;
