-- The ways to name a run that could start with :typed, within :benchmark if that is given.
WITH chosen AS (SELECT id, name, benchmark FROM runs WHERE :benchmark IS NULL OR benchmark = :benchmark),
     within AS (SELECT name, benchmark FROM chosen WHERE substr(:typed, 1, length(benchmark) + 1) = benchmark || '@')
SELECT 'latest' FROM chosen
UNION SELECT name FROM chosen
UNION SELECT benchmark || '@latest' FROM chosen
UNION SELECT benchmark || '@all' FROM within
UNION SELECT benchmark || '@' || name FROM within
UNION SELECT key || '=' || value FROM run_tags WHERE run_id IN (SELECT id FROM chosen);
