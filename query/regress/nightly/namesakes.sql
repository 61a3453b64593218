-- Every stored function with this :key, and with this :file_name if :with_files.
SELECT id FROM functions WHERE key = :key AND (file_name IS :file_name OR NOT :with_files);
