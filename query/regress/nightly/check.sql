-- The findings of check, the gravest first. A whole run that is only slower or faster is not a verdict on the code.
SELECT benchmark, run, metric, unit, verdict AS finding, iif(verdict IN ('slower', 'faster'), 'unchanged', verdict) AS verdict,
       base, new, change, function, file, other_run AS since, via
FROM findings
ORDER BY CASE findings.verdict WHEN 'regressed' THEN 0 WHEN 'ongoing' THEN 1 WHEN 'improved' THEN 2 ELSE 3 END,
         function IS NULL, abs(change) DESC, benchmark, function;
