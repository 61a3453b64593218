-- How many groups top.sql has without its limit, and whether any has calls. The LIMIT keeps the inner query apart,
-- so that SQLite looks up no names for it.
SELECT count(*), count(calls)
FROM (SELECT calls FROM scope_groups
      WHERE :least IS NULL OR CASE :sort WHEN 'total' THEN total WHEN 'calls' THEN calls ELSE self END >= :least
      LIMIT -1);
