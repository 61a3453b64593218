-- In the warehouse of the profiles that are judged without being stored: they are one night, after every other, and
-- their ids go below 0 so that they can stand beside stored ones.
INSERT INTO series_costs SELECT series, run_id, item, cost, cost, NULL FROM series_case_costs;
INSERT INTO series_costs SELECT DISTINCT series, run_id, NULL, 1, 1, NULL FROM series_case_costs;
UPDATE series_nights SET run_id = -run_id, tied_run = -tied_run, night = 0x7fffffffffffffff;
UPDATE series_runs SET run_id = -run_id, night = 0x7fffffffffffffff;
UPDATE series SET last_run = -last_run, last_night = 0x7fffffffffffffff;
UPDATE series_costs SET run_id = -run_id, function_id = -function_id;
UPDATE series_calls SET run_id = -run_id, caller_id = -caller_id, callee_id = -callee_id;
INSERT INTO series_loose SELECT -id, name, key, file, file_name, module FROM functions;
INSERT INTO series_loose SELECT -(1 << 40) - id, name, name, nullif(package, ''), nullif(package, ''), NULL FROM cases;
