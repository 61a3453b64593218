-- --interval: keeps the samples :first to :last, counted from 1 among those that are left.
DELETE FROM kept_samples
WHERE run_id << 32 | position NOT IN (
  SELECT run_id << 32 | position FROM scope_samples JOIN runs ON runs.id = run_id
  ORDER BY taken_at, run_id, position LIMIT :last - :first + 1 OFFSET :first - 1);
