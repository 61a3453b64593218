-- The items in which a finding's cost lies. Of a group, those that changed most in its direction, :sign.
WITH RECURSIVE named AS (SELECT item, file_name FROM blame_costs WHERE key = :subject),
members (item) AS (
  SELECT item FROM named
  WHERE :scope IN ('function', 'subtree')
    AND (file_name IS :file_name OR NOT EXISTS (SELECT 1 FROM named WHERE file_name IS :file_name))
  UNION
  SELECT item FROM blame_costs
  WHERE CASE :scope WHEN 'file' THEN file_name = :subject WHEN 'module' THEN module_key(module) = :subject
                    ELSE :scope IN ('run', 'case') END
  UNION
  SELECT callee FROM members CROSS JOIN blame_calls ON caller = item WHERE :scope = 'subtree')
INSERT INTO blame_seeds
SELECT item, :sign * total(iif(side, self / :scale, -self)) AS growth FROM blame_costs WHERE item IN members
GROUP BY item HAVING growth > 0 OR :scope = 'function' ORDER BY growth DESC LIMIT 30;
