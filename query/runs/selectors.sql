-- What a RUN that names none may have been meant to be.
SELECT 'latest'
UNION SELECT name FROM runs
UNION SELECT benchmark || '@latest' FROM runs
UNION SELECT key || '=' || value FROM run_tags;
