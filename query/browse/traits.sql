-- What :run is, what it has, and the run that `import --results` has tied to it.
SELECT name, benchmark, shape = 'results', shape = 'graph', EXISTS (SELECT 1 FROM threads WHERE run_id = r.id),
       (SELECT labels ->> 'rank' FROM label_sets WHERE id = (SELECT label_set_id FROM samples WHERE run_id = r.id)) NOT NULL,
       iif(shape = 'results',
           (SELECT min(p.id) FROM runs p CROSS JOIN run_tags t ON (t.run_id, t.key) = (p.id, 'results')
            WHERE p.benchmark = r.benchmark AND t.value = substr(r.uid, 1, max(12, length(t.value)))),
           (SELECT o.id FROM run_tags t CROSS JOIN runs o ON o.uid BETWEEN t.value AND t.value || 'g'
            WHERE (t.run_id, t.key) = (r.id, 'results') AND length(t.value) >= 12 AND o.shape = 'results'))
FROM runs r WHERE id = :run;
