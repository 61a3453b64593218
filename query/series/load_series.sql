-- The series of :benchmark, or all, with their rules.
SELECT id, kind = 'counted', kind <> 'counted' AND NOT is_memory, of_cases, min_change, window_size,
       coalesce(max_slowdown, -1), must_see
FROM series CROSS JOIN series_rules USING (benchmark)
WHERE :benchmark IS NULL OR benchmark = :benchmark;
