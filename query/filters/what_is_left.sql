-- The cost that the filters so far have left, and whether anything is.
SELECT coalesce(sum(cost), 0), count(*)
FROM (SELECT total AS cost FROM scope_tree WHERE parent_id IS NULL
      UNION ALL SELECT value FROM scope_stackless WHERE value <> 0);
