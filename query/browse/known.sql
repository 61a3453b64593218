-- Whether :text names a case, or else a function of any run, or of a finding that has outlived its runs. What
-- follows an '@' may be a file that it has since left.
SELECT EXISTS (SELECT 1 FROM kept_findings
               WHERE :text IN (function, via, case_name, function || '@' || file_name, case_name || '@' || file))
    OR iif(:is_case, EXISTS (SELECT 1 FROM cases WHERE is_case_named(name, package, :text)),
           :text = '<Other>' OR EXISTS (
             SELECT 1 FROM functions
             WHERE :text IN (name, key, replace(name, ';', ':'))
                OR substr(:text, 1, length(name) + 1) = name || '@' OR substr(:text, 1, length(key) + 1) = key || '@'));
