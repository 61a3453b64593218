-- All else that is known of the runs in :runs, which are the scope's. `key` is the name in JSON, if it has one.
WITH
chosen AS MATERIALIZED (SELECT * FROM runs WHERE id IN (SELECT value FROM json_each(:runs))),
one AS (SELECT * FROM chosen WHERE (SELECT count(*) FROM chosen) = 1),
sampled AS MATERIALIZED (
  SELECT count(DISTINCT run_id << 32 | position) AS samples, count(DISTINCT nullif(stack_id, 0)) AS stacks,
         max(time) / 1e9 AS seconds
  FROM samples WHERE run_id IN (SELECT id FROM chosen)),
facts(key, name, value) AS (
  SELECT 'id', NULL, id FROM one
  UNION ALL SELECT 'name', NULL, name FROM one
  UNION ALL SELECT 'benchmark', 'benchmark', group_concat(DISTINCT benchmark) FROM chosen WHERE :is_stored
  UNION ALL SELECT 'commit', 'commit', commit_id FROM one
  UNION ALL SELECT 'taken_at', 'taken at', min(taken_at) FROM chosen
  UNION ALL SELECT 'format', 'format', group_concat(DISTINCT format) FROM chosen
  UNION ALL SELECT 'shape', 'shape', min(shape) FROM chosen
  UNION ALL SELECT 'iterations', 'iterations', iterations FROM one
  UNION ALL SELECT NULL, 'baseline', 'accepted' FROM one WHERE is_accepted
  UNION ALL SELECT NULL, 'tag ' || key, value FROM one CROSS JOIN run_tags ON run_id = id
  UNION ALL SELECT 'samples', iif((SELECT min(is_ordered) FROM chosen), 'samples', 'distinct samples'), samples FROM sampled
  UNION ALL SELECT NULL, 'last sample at', round(seconds, 3) || ' s' FROM sampled
  UNION ALL SELECT 'stacks', 'stacks', stacks FROM sampled WHERE NOT :is_graph
  UNION ALL SELECT 'frames', 'frames', value FROM one CROSS JOIN run_facts ON (run_id, kind, key) = (id, 'fact', 'frames')
            WHERE NOT :is_graph
  UNION ALL SELECT 'functions', 'functions', count(DISTINCT function_id) FROM function_costs
            WHERE run_id IN (SELECT id FROM chosen)
  UNION ALL SELECT 'nodes', 'call paths', nullif(count(DISTINCT n.id), 0)
            FROM chain_costs CROSS JOIN nodes n ON n.id BETWEEN last_id - above AND last_id
            WHERE run_id IN (SELECT id FROM chosen)
  UNION ALL SELECT 'edges', 'pairs of caller and callee', count(DISTINCT caller_id << 32 | callee_id) FROM scope_edges
  UNION ALL SELECT 'threads', 'threads', nullif(count(DISTINCT label), 0) FROM threads WHERE run_id IN (SELECT id FROM chosen)
  UNION ALL SELECT 'cycles', 'cycles', count(DISTINCT cycle) FROM scope_cycles
  UNION ALL SELECT NULL, 'functions in cycles', nullif(count(*), 0) FROM scope_cycles
  UNION ALL SELECT NULL, iif(kind = 'fact', replace(key, '_', ' '), kind || ': ' || key), value
            FROM one CROSS JOIN run_facts ON run_id = id WHERE key <> 'frames'
  UNION ALL SELECT NULL, 'original', coalesce((SELECT group_concat(name, ', ') FROM sources WHERE run_id = id AND piece = 1), 'not kept')
            FROM one WHERE :is_stored)
SELECT key, name, value FROM facts WHERE value IS NOT NULL;
