-- Whether :text names a case, or else a function of any run. What follows an '@' may be a file that it has since left.
SELECT iif(:is_case, EXISTS (SELECT 1 FROM cases WHERE is_case_named(name, package, :text)),
           :text = '<Other>' OR EXISTS (
             SELECT 1 FROM functions
             WHERE :text IN (name, key, replace(name, ';', ':'))
                OR substr(:text, 1, length(name) + 1) = name || '@' OR substr(:text, 1, length(key) + 1) = key || '@'));
