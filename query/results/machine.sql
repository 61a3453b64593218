-- What the file of :run says of itself and of the machine.
SELECT 'format' AS name, format AS value FROM runs WHERE id = :run UNION ALL
SELECT iif(kind = 'fact', key, kind || ': ' || key), value FROM run_facts WHERE run_id = :run;
