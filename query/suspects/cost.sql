-- What a finding's subject costs in the scope.
WITH named AS MATERIALIZED (SELECT * FROM scope_flat WHERE key = :subject)
SELECT CASE WHEN :scope IN ('function', 'subtree') THEN (
              SELECT total(iif(:scope = 'subtree', total, self)) FROM named
              WHERE file_name IS :file_name OR NOT EXISTS (SELECT 1 FROM named WHERE file_name IS :file_name))
            ELSE (SELECT total(self) FROM scope_flat
                  WHERE CASE :scope WHEN 'file' THEN file_name = :subject WHEN 'module' THEN module_key(module) = :subject ELSE true END)
       END;
