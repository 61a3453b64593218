-- How many groups top.sql has without its limit, and whether any has calls.
SELECT count(*), count(calls) FROM scope_groups
WHERE :least IS NULL OR CASE :sort WHEN 'total' THEN total WHEN 'calls' THEN calls ELSE self END >= :least;
