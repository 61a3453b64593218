-- The shortest FUNCTION that names only the function :id among those of :runs. With :as_compared it never has the id.
SELECT (SELECT CASE WHEN count(*) = 0 THEN f.key
                    WHEN f.file_name NOT NULL AND (:as_compared OR NOT max(o.file_name IS f.file_name)) THEN f.key || '@' || f.file_name
                    WHEN :as_compared THEN f.key
                    ELSE f.key || '@#' || f.id END
        FROM functions o
        WHERE o.key = f.key AND o.id <> f.id AND EXISTS (
          SELECT 1 FROM json_each(:runs) CROSS JOIN run_metrics m ON m.run_id = value
          CROSS JOIN function_costs c ON (c.run_id, c.metric_id, c.function_id) = (m.run_id, m.stored_id, o.id)))
FROM functions f WHERE id = :id;
