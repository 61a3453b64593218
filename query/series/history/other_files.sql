-- Also watches what the watched functions are in other files. Namesakes in files of one name stay as they were picked.
INSERT OR IGNORE INTO watched
WITH members AS (SELECT series, function_id AS id, leader_id FROM series_aliases
                 UNION SELECT series, leader_id, leader_id FROM series_aliases)
SELECT other.id FROM members one CROSS JOIN members other USING (series, leader_id) CROSS JOIN functions f ON f.id = other.id
WHERE one.id IN watched
  AND NOT EXISTS (SELECT 1 FROM watched CROSS JOIN functions w USING (id) WHERE w.file_name IS f.file_name);
