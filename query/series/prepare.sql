-- Keeps the scope as the costs of :run in :series. The filters have left :kept, and shares are of :basis.
INSERT INTO series_costs VALUES (:series, :run, NULL, :kept, :basis, NULL);
INSERT INTO series_costs SELECT :series, :run, function_id, self, total, calls FROM scope_sums;
INSERT INTO series_calls SELECT :series, :run, caller_id, callee_id, sum(cost) FROM scope_edges GROUP BY 3, 4;
