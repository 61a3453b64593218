-- A row for each series that was judged. :name and :time stand for a profile that is not stored.
SELECT *, coalesce(name, :name) AS name, coalesce(taken_at, :time) AS taken_at, nullif(longer, 0) AS longer,
       status LIKE 'too few%' AS is_blind, iif(kind = 'counted', 1, min(window_size, :least)) AS needed
FROM check_statuses;
