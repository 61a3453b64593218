-- Notes on how the series were weighed, a few of each kind.
SELECT DISTINCT doubt FROM series_log WHERE doubt NOT NULL
UNION ALL
SELECT iif(count(DISTINCT benchmark) = 1, benchmark || ': costs', 'In ' || count(DISTINCT benchmark) || ' benchmarks, costs')
       || ' are per iteration.'
FROM series WHERE per_iteration AND NOT is_superseded HAVING count(*) > 0
UNION ALL
SELECT * FROM (
  SELECT DISTINCT benchmark || ': runs with --iterations are compared only with each other, and so are those without.'
  FROM series WHERE is_superseded LIMIT 3)
UNION ALL
SELECT * FROM (
  SELECT format('%s: left out %d run%s whose %s does not convert to %s.', benchmark, left_out, iif(left_out > 1, 's', ''),
                metric, unit)
  FROM series JOIN series_verdicts ON series = id WHERE left_out LIMIT 3)
UNION ALL
SELECT format('Left out %d benchmark%s without the metric ''%s''.', count(*), iif(count(*) > 1, 's', ''), min(metrics))
FROM series_rules WHERE metrics NOT NULL AND benchmark NOT IN (SELECT benchmark FROM series) HAVING count(*) > 0;
