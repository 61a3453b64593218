-- For the verdict: how many cases were tested and changed, and with how few repetitions.
SELECT count(*), count(p_value), total(verdict = 'regressed'), total(verdict = 'improved'), count(DISTINCT package),
       max(tests) FILTER (WHERE varies AND p_value NOT NULL),
       min(min(base_repetitions, new_repetitions)) FILTER (WHERE p_value NOT NULL),
       min(max(base_repetitions, new_repetitions)) FILTER (WHERE p_value NOT NULL)
FROM results_compared;
