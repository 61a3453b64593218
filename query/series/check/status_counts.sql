-- The series that were judged, counted for the verdict.
SELECT count(*), count(DISTINCT benchmark), count(DISTINCT metric), total(regressed), total(ongoing), total(is_stale),
       total(status LIKE 'too few%'), total(cannot_see),
       count(DISTINCT benchmark) FILTER (WHERE status NOT LIKE 'too few%') FROM check_statuses;
