-- The changes by kind, for the verdict.
SELECT count(*) FILTER (WHERE kind = 'regression'), count(*) FILTER (WHERE kind = 'improvement'),
       count(*) FILTER (WHERE kind = 'moved'), (SELECT max(doubt) FROM series_log) FROM series_changes;
