-- Whether :path is where the import of these values belongs, as far as a reader of the listing relies on that.
SELECT (folder, run_uid, made_at, edit, taken_at) = (folder_of(:home), :run_uid, :made_at, substr(:uid, 1, 8), :value ->> 'taken_at')
       AND :kind = 'import'
FROM run_files WHERE path = :path;
