-- The functions that a history is about: those whose key is :text or :key, the key of a name; or else those of
-- :short_key whose file ends in :file, for NAME@FILE.
DROP TABLE IF EXISTS temp.watched;
DROP TABLE IF EXISTS temp.watched_costs;

CREATE TEMP TABLE watched (id INTEGER PRIMARY KEY);
INSERT INTO watched SELECT id FROM functions WHERE key IN (:text, :key);
INSERT INTO watched SELECT id FROM functions
WHERE NOT EXISTS (SELECT 1 FROM watched) AND key = :short_key
  AND is_name_at(key || '@' || :file, key, file);

CREATE TEMP TABLE watched_costs (run INTEGER PRIMARY KEY, whole, functions, self, total, calls);
