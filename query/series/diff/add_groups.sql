-- Adds the scope's files or modules (:by) to the comparison. They are matched by their base names.
DROP TABLE IF EXISTS temp.diff_members;
CREATE TEMP TABLE diff_members (function_id INTEGER PRIMARY KEY, item, leader_id, self, calls);

INSERT INTO diff_members
SELECT function_id, item, min(function_id) OVER (PARTITION BY item), self, calls
FROM (SELECT function_id, item_id(iif(:by = 'file', file_name, module_key(module))) AS item, self, calls
      FROM scope_sums LEFT JOIN functions ON id = function_id);

INSERT INTO diff_costs (run, is_new, item, function_id, self, total, calls)
SELECT :run, :is_new, item, leader_id, sum(self) * :per_work, NULL, sum(calls) * :per_work
FROM diff_members GROUP BY item;

INSERT INTO diff_calls
SELECT :run, caller.item, callee.item, sum(cost) * :per_work
FROM scope_edges CROSS JOIN diff_members caller ON caller.function_id = caller_id
CROSS JOIN diff_members callee ON callee.function_id = callee_id
WHERE caller.item <> callee.item GROUP BY 2, 3;
