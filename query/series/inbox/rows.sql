-- The findings of a :view.
SELECT * FROM inbox_findings
WHERE CASE :view WHEN 'all' THEN 1 WHEN 'open' THEN is_open WHEN 'new' THEN is_new ELSE status = :view END
ORDER BY is_open DESC, iif(is_open, NULL, taken_at) DESC, abs(change) DESC, benchmark, finding LIMIT -1 OFFSET :skip;
