-- What the filters leave of each side, and what its shares are of; and whether all runs, and any, have iterations.
SELECT sum(share * kept) FILTER (WHERE NOT is_new), sum(share * kept) FILTER (WHERE is_new),
       sum(share * basis) FILTER (WHERE NOT is_new), sum(share * basis) FILTER (WHERE is_new),
       (SELECT per_iteration FROM series), (SELECT count(iterations) > 0 FROM series_runs)
FROM (SELECT is_new, share, coalesce(p.self, s.total * conversion) AS kept, coalesce(p.total, s.total * conversion) AS basis
      FROM series_shares s LEFT JOIN series_costs p ON (p.series, p.run_id) = (1, s.run_id) AND function_id IS NULL);
