-- The last :limit runs of a history, oldest first. A run without the function has a cost of 0.
SELECT * FROM (
  SELECT run, name, commit_id AS "commit", taken_at, coalesce(self, 0) AS self, coalesce(self, 0) * 1.0 / whole AS share,
         iif(functions, total, 0) AS total, calls,
         coalesce(self, 0) * 1.0 / (SELECT max(abs(self)) FROM watched_costs) AS bar,
         (SELECT verdict FROM findings WHERE findings.run = c.run ORDER BY abs(change) DESC) AS kind
  FROM watched_costs c CROSS JOIN runs ON id = run
  ORDER BY taken_at DESC, run DESC LIMIT :limit)
ORDER BY taken_at, run;
