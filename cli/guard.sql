-- This script is about a profile that is not stored, and stops unless that is what it is run on.
INSERT INTO guard SELECT stop_with('this script is about the file ' || :path, iif(:is_mixed,
  'import that file, and ask again about its run', 'give that to ''profdb sql'' with --profile'))
WHERE :is_mixed OR NOT EXISTS (SELECT 1 FROM runs WHERE id = :run AND checksum = :checksum);
