-- Whether the planner's statistics are as statistics.sql left them.
SELECT uid_of(group_concat(tbl || stat) FILTER (WHERE tbl <> 'seal of profdb')) IS max(stat) FILTER (WHERE tbl = 'seal of profdb')
FROM main.sqlite_stat1;
