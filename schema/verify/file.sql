-- What SQLite finds wrong with the file's pages and indexes: rows of run, check, problem and count.
SELECT NULL, 'file', replace(integrity_check, char(10), ' '), 1 FROM pragma_integrity_check WHERE integrity_check <> 'ok';
