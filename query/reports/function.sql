-- The costs of :functions, which are namesakes, together. One may call another, so of their total it is only
-- known that it lies from the largest to the sum, unless :total gives it.
WITH parts AS (SELECT * FROM scope_flat WHERE function_id IN (SELECT value FROM json_each(:functions))),
sums AS (
  SELECT min(function) AS function, iif(count(DISTINCT file) = 1, min(file), NULL) AS file,
         iif(count(DISTINCT module) = 1, min(module), NULL) AS module, iif(count(*) = 1, min(line), NULL) AS line,
         sum(self) AS self, sum(calls) AS calls, count(*) AS count, max(total_kind = 'estimate') AS is_estimate,
         coalesce(:total, iif(count(*) = 1, sum(total), min(sum(total), :whole))) AS total,
         coalesce(:total, max(total_min)) AS total_min,
         (SELECT min(cycle) FROM scope_cycles WHERE function_id IN (SELECT function_id FROM parts)) AS cycle
  FROM parts)
SELECT function, file, module, line, self, total, total_min,
       CASE WHEN total IS NULL THEN 'none' WHEN is_estimate THEN 'estimate'
            WHEN total_min < total THEN 'range' ELSE 'exact' END AS total_kind,
       calls, self * 1.0 / calls AS self_per_call, total * 1.0 / calls AS total_per_call, cycle
FROM sums;
