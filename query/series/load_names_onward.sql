-- The stored functions from :function on, with the columns of load_names.sql and then their ids.
SELECT name, key, file, file_name, module, id FROM functions WHERE id >= :function ORDER BY id;
