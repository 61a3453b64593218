-- The public views. They use nothing that plain SQLite 3.40 lacks, and read only the runs that are asked for:
-- recursion stays in correlated subqueries, because a WHERE is not pushed into a recursive view.
-- CROSS JOIN has the runs chosen before their costs are read. A function joined without it may be looked up first.
-- Of the JSON functions they use only json_each: 3.40 refuses the others in a schema that is not trusted.

CREATE VIEW sample_values ( -- Each sample's self cost in each metric, where it is not 0.
  run_id,   -- the run
  metric,   -- the metric's name
  unit,     -- its unit
  position, -- numbers the run's samples from 1, in time order if runs.is_ordered
  stack_id, -- the stack; NULL where there is none
  thread,   -- a name that is unique within the run; NULL if the profile has no threads
  labels,   -- a JSON object, such as {"rank":3}
  time,     -- seconds from the run's start; NULL if the profile has no times
  value,    -- the cost
  cnode_id  -- CUBE's call path; NULL for other formats
) AS
SELECT r.run_id, m.name, m.unit, s.position, nullif(s.stack_id, 0),
       (SELECT label FROM threads t WHERE (t.run_id, t.id) = (s.run_id, s.thread_id)),
       coalesce((SELECT labels FROM label_sets l WHERE l.id = s.label_set_id), '{}'),
       s.time / 1e9, s.value * r.factor, s.cnode_id
FROM run_metrics r
CROSS JOIN metrics m ON m.id = r.metric_id
CROSS JOIN samples s ON (s.run_id, s.metric_id) = (r.run_id, r.stored_id);

CREATE VIEW stack_frames ( -- The frames of each stack of each run.
  run_id,      -- the run
  stack_id,    -- the stack
  level,       -- 0 for the root frame
  function,    -- the function's name
  file,        -- the file being executed, as that run has it
  line,        -- the line being executed; NULL if unknown
  function_id, -- the function
  node_id      -- the frame's node
) AS
SELECT r.run_id, s.stack_id, n.level, f.name,
       CASE WHEN instr(frame.value, '@')
              THEN (SELECT path FROM paths WHERE paths.id = substr(frame.value, instr(frame.value, '@') + 1))
            WHEN moved.run_id IS NULL THEN f.file
            ELSE (SELECT path FROM paths WHERE paths.id = moved.file_id) END,
       CASE WHEN instr(frame.value, '@') THEN nullif(CAST(frame.value AS INTEGER), 0)
            ELSE nullif(frame.value, '-') + coalesce(iif(moved.run_id IS NULL, f.line, moved.line), 0) END,
       f.id, n.id
FROM run_metrics r
CROSS JOIN samples s ON (s.run_id, s.metric_id) = (r.run_id, r.metric_id)
CROSS JOIN stacks k ON k.id = s.stack_id AND NOT EXISTS ( -- Only the run's first sample of each stack.
  SELECT 1 FROM run_metrics other
  CROSS JOIN samples e ON (e.run_id, e.metric_id, e.stack_id) = (other.run_id, other.metric_id, k.id)
  WHERE other.run_id = s.run_id AND (e.metric_id, e.position) < (s.metric_id, s.position))
CROSS JOIN json_each(( -- An object from each frame's node to its item of k.lines.
  WITH RECURSIVE up(id, rest, usual) AS (
    SELECT k.node_id, coalesce(k.lines, '-') || ',', NULL
    UNION ALL
    SELECT parent_id, substr(rest, instr(rest, ',') + 1), iif(k.lines IS NULL, NULL, call_line)
    FROM up JOIN nodes USING (id) WHERE parent_id < id)
  SELECT '{' || group_concat('"' || id || '":"'
                             || coalesce(nullif(substr(rest, 1, instr(rest, ',') - 1), ''), usual, '-') || '"') || '}'
  FROM up)) frame
CROSS JOIN nodes n ON n.id = CAST(frame.key AS INTEGER)
CROSS JOIN functions f ON f.id = n.function_id
LEFT JOIN run_functions moved ON (moved.run_id, moved.function_id) = (r.run_id, f.id);

CREATE VIEW flat_profile ( -- The cost of each function in each run and metric.
  run_id,      -- the run
  metric,      -- the metric's name
  unit,        -- its unit
  function_id, -- the function
  function,    -- its name
  key,         -- its name, with what drifts between builds masked
  file,        -- its source file, as that run has it
  module,      -- its program, library or package, likewise
  self,        -- the cost of its own code
  total,       -- the cost with all that it calls; a recursive stack counts once
  total_min,   -- the least that the total can be; equal to it unless it is a range
  total_kind,  -- 'exact', 'range', 'estimate', or 'none' where total is NULL
  line,        -- where it is defined, as that run has it
  calls        -- how often it was called; NULL if the profile does not say
) AS
SELECT r.run_id, m.name, m.unit, c.function_id, f.name, f.key,
       iif(moved.run_id IS NULL, f.file, (SELECT path FROM paths WHERE id = moved.file_id)),
       iif(moved.run_id IS NULL,
           coalesce((SELECT path FROM run_modules WHERE (run_id, first_seen) = (r.run_id, f.module)), f.module),
           (SELECT path FROM paths WHERE id = moved.module_id)),
       c.self * r.factor, c.total * r.factor, coalesce(c.total_min, c.total) * r.factor,
       CASE c.total_kind WHEN 0 THEN 'exact' WHEN 1 THEN 'range' WHEN 2 THEN 'estimate' ELSE 'none' END,
       iif(moved.run_id IS NULL, f.line, moved.line), c.calls
FROM run_metrics r
CROSS JOIN metrics m ON m.id = r.metric_id
CROSS JOIN function_costs c ON (c.run_id, c.metric_id) = (r.run_id, r.stored_id)
JOIN functions f ON f.id = c.function_id
LEFT JOIN run_functions moved ON (moved.run_id, moved.function_id) = (r.run_id, f.id);

CREATE VIEW call_tree ( -- The cost of each call path in each run and metric. No rows for a graph.
  run_id,      -- the run
  metric,      -- the metric's name
  unit,        -- its unit
  node_id,     -- the path's node
  parent_id,   -- its caller's node; NULL for a root
  level,       -- 0 for a root
  function,    -- the name of the last function
  path,        -- all the names, root first, joined by ';'; a name's own ';' becomes ':'
  self,        -- the cost of exactly this path
  total,       -- the cost with all that lies below; NULL if the metric has no inclusive form
  function_id, -- the last function
  calls        -- how often it was called along this path; NULL if the profile does not say
) AS
SELECT r.run_id, m.name, m.unit, n.id, n.parent_id, n.level, f.name,
       (WITH RECURSIVE path_frames(parent_id, function_id, level) AS ( -- profdb looks for this name in a plan.
          SELECT n.parent_id, n.function_id, n.level
          UNION ALL
          SELECT p.parent_id, p.function_id, p.level FROM path_frames JOIN nodes p ON p.id = path_frames.parent_id
          WHERE p.level < path_frames.level)
        SELECT group_concat(replace(name, ';', ':'), ';')
        FROM (SELECT name FROM path_frames CROSS JOIN functions ON id = function_id ORDER BY level)),
       iif(n.id = c.last_id, c.self, c.self - c.self) * r.factor, iif(r.has_totals, c.total * r.factor, NULL),
       n.function_id, c.calls * (n.id = c.last_id)
FROM run_metrics r
CROSS JOIN metrics m ON m.id = r.metric_id
CROSS JOIN chain_costs c ON (c.run_id, c.metric_id) = (r.run_id, r.stored_id)
JOIN nodes n -- Either table can lead to the other. likelihood() tells the planner that the ranges are short.
  ON likelihood(n.id >= c.last_id - c.above, 1.0) AND likelihood(n.id <= c.last_id, 1e-8) AND c.last_id <= n.id | 15
CROSS JOIN functions f ON f.id = n.function_id;

CREATE VIEW call_edges ( -- Each pair of caller and callee in each run and metric.
  run_id,    -- the run
  metric,    -- the metric's name
  unit,      -- its unit
  caller,    -- the caller's name
  callee,    -- the callee's name
  calls,     -- how often; NULL if the profile does not say
  cost,      -- the callee's total on these calls; NULL if unknown
  caller_id, -- the caller
  callee_id  -- the callee
) AS
SELECT r.run_id, m.name, m.unit, caller.name, callee.name,
       (SELECT sum(calls) FROM calls site
        WHERE (site.run_id, site.metric_id, site.caller_id, site.callee_id)
            = (c.run_id, c.metric_id, c.caller_id, c.callee_id)),
       (SELECT sum(cost) FROM calls site
        WHERE (site.run_id, site.metric_id, site.caller_id, site.callee_id)
            = (c.run_id, c.metric_id, c.caller_id, c.callee_id)) * r.factor,
       c.caller_id, c.callee_id
FROM run_metrics r
CROSS JOIN metrics m ON m.id = r.metric_id
CROSS JOIN calls c ON (c.run_id, c.metric_id) = (r.run_id, r.stored_id)
JOIN functions caller ON caller.id = c.caller_id
JOIN functions callee ON callee.id = c.callee_id
WHERE NOT EXISTS ( -- Only the pair's first call site. A condition on `c` alone could get it a Bloom filter.
  SELECT 1 FROM calls site
  WHERE (site.run_id, site.metric_id, site.caller_id, site.callee_id)
      = (r.run_id, r.stored_id, c.caller_id, c.callee_id)
    AND (site.line, site.file_id) < (c.line, c.file_id));

CREATE VIEW flat_changes ( -- Each function's cost in each run, beside that in its benchmark's run before. Namesakes are added up.
  run_id,       -- the run
  benchmark,    -- its benchmark
  name,         -- its name
  commit_id,    -- its commit
  taken_at,     -- its time
  metric,       -- the metric's name
  unit,         -- its unit
  key,          -- the function's key; there is a row if either run has it
  self,         -- the cost of its own code; 0 if the run lacks it
  total,        -- the cost with all that it calls; likewise
  base_run_id,  -- the latest earlier run that has this metric in this unit; NULL for the first, as are the next four
  base_self,    -- the self cost in that run
  base_total,   -- the total in that run
  self_change,  -- self less base_self
  total_change  -- total less base_total
) AS
SELECT run_id, benchmark, name, commit_id, taken_at, metric, unit, key, self, total,
       base_run_id, base_self, base_total, self - base_self, total - base_total
FROM (
  SELECT run.id AS run_id, benchmark, run.name, commit_id, taken_at, m.name AS metric, m.unit, f.key,
         (SELECT iif(count(*), sum(self), 0) FROM functions n CROSS JOIN function_costs
          WHERE n.key = f.key AND (run_id, metric_id, function_id) = (r.run_id, r.stored_id, n.id)) * r.factor AS self,
         (SELECT iif(count(*), sum(total), 0) FROM functions n CROSS JOIN function_costs
          WHERE n.key = f.key AND (run_id, metric_id, function_id) = (r.run_id, r.stored_id, n.id)) * r.factor AS total,
         base.run_id AS base_run_id,
         (SELECT iif(count(*), sum(self), 0) FROM functions n CROSS JOIN function_costs
          WHERE n.key = f.key AND (run_id, metric_id, function_id) = (base.run_id, base.stored_id, n.id)) * base.factor AS base_self,
         (SELECT iif(count(*), sum(total), 0) FROM functions n CROSS JOIN function_costs
          WHERE n.key = f.key AND (run_id, metric_id, function_id) = (base.run_id, base.stored_id, n.id)) * base.factor AS base_total
  FROM runs run
  CROSS JOIN run_metrics r ON r.run_id = run.id
  CROSS JOIN metrics m ON m.id = r.metric_id
  LEFT JOIN run_metrics base ON base.metric_id = r.metric_id AND base.run_id = (
    SELECT earlier.id FROM runs earlier CROSS JOIN run_metrics ON (run_id, metric_id) = (earlier.id, r.metric_id)
    WHERE earlier.benchmark = run.benchmark AND earlier.taken_at <= run.taken_at AND earlier.shape <> 'results'
      AND (earlier.taken_at < run.taken_at OR earlier.id < run.id)
    ORDER BY earlier.taken_at DESC, earlier.id DESC LIMIT 1)
  CROSS JOIN run_metrics side ON side.metric_id = r.metric_id AND side.run_id IN (r.run_id, base.run_id)
  CROSS JOIN function_costs c ON (c.run_id, c.metric_id) = (side.run_id, side.stored_id)
  JOIN functions f ON f.id = c.function_id
  WHERE run.shape <> 'results'
    AND NOT EXISTS ( -- Only the first function of each key,
      SELECT 1 FROM functions n CROSS JOIN function_costs
      WHERE n.key = f.key AND n.id < f.id AND (run_id, metric_id, function_id) = (c.run_id, c.metric_id, n.id))
    AND (side.run_id = r.run_id OR NOT EXISTS ( -- and the base's only if it is gone.
      SELECT 1 FROM functions n CROSS JOIN function_costs
      WHERE n.key = f.key AND (run_id, metric_id, function_id) = (r.run_id, r.stored_id, n.id))));

CREATE VIEW standing_edits ( -- Internal: the rows of edit_log that hold.
  kind, benchmark, subject, value, note, link, last_uid, last_at, author, made_at
) AS
SELECT kind, benchmark, subject, value, note, link, last_uid, last_at, author, made_at FROM edit_log e
WHERE NOT EXISTS (SELECT 1 FROM edit_log later
                  WHERE (later.kind, later.benchmark, later.subject) = (e.kind, e.benchmark, e.subject)
                    AND (later.made_at, later.uid) > (e.made_at, e.uid));

CREATE VIEW result_medians ( -- Each benchmark case's result in each run and metric. One with no result has one row, with no metric.
  run_id,    -- the run
  benchmark, -- its benchmark
  case_name, -- the case, as its harness prints it
  package,   -- its package, class or file; NULL if the harness gives none
  metric,    -- the metric's name
  unit,      -- its unit
  value,     -- the median of the repetitions
  repetitions, -- how many there are
  outcome,   -- 'ok', 'failed' or 'skipped'
  message,   -- what the harness said of a case that failed or was skipped
  higher_is_better, -- 1 for a throughput
  name,      -- the run's name
  commit_id, -- its commit
  taken_at,  -- its time
  position   -- the case's place in the file, from 1
) AS
SELECT k.run_id, r.benchmark, c.name, nullif(c.package, ''), m.name, m.unit, v.value, coalesce(v.repetitions, 0), k.outcome,
       k.message, x.is_rate, r.name, r.commit_id, r.taken_at, k.position
FROM runs r
CROSS JOIN run_cases k ON k.run_id = r.id
CROSS JOIN cases c ON c.id = k.case_id
LEFT JOIN case_metrics x ON x.run_id = k.run_id
  AND EXISTS (SELECT 1 FROM case_values WHERE (run_id, metric_id, case_id) = (k.run_id, x.metric_id, k.case_id))
LEFT JOIN case_values v ON (v.run_id, v.metric_id, v.case_id) = (k.run_id, x.metric_id, k.case_id)
LEFT JOIN metrics m ON m.id = x.metric_id;

CREATE VIEW result_values ( -- Every measurement of every benchmark case.
  run_id,     -- the run
  benchmark,  -- its benchmark
  case_name,  -- the case, as its harness prints it
  metric,     -- the metric's name
  unit,       -- its unit
  value,      -- what was measured, for one operation
  repetition, -- numbers the case's repetitions from 1
  iterations, -- how many operations it is the mean of; NULL if the harness does not say
  name,       -- the run's name
  commit_id,  -- its commit
  taken_at,   -- its time
  package     -- the case's package, class or file; NULL if the harness gives none
) AS
SELECT p.run_id, r.benchmark, c.name, m.name, m.unit, p.value, p.position, p.iterations, r.name, r.commit_id, r.taken_at,
       nullif(c.package, '')
FROM runs r
CROSS JOIN case_metrics x ON x.run_id = r.id
CROSS JOIN metrics m ON m.id = x.metric_id
JOIN cases c
JOIN repetitions p ON (p.run_id, p.metric_id, p.case_id) = (x.run_id, x.metric_id, c.id);
