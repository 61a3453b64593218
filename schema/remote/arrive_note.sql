-- Takes the note of a finding that was read from :path, unless its :header belongs under another name.
INSERT INTO arrived_notes
SELECT id, :header ->> 'benchmark', path, :header, 0
FROM (SELECT path, folder, substr(name, 1, 8) AS id FROM remote_files WHERE path = :path)
WHERE (id, folder) = (:header ->> 'id', folder_of(:header ->> 'benchmark'));
