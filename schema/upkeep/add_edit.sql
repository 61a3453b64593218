-- Adds a row to edit_log, later than any other about the same thing.
INSERT OR IGNORE INTO edit_log
SELECT uid_of(:kind, :benchmark, :subject, :value, :note, :link, :last_uid, :last_at, :author, :finding, made_at),
       :kind, :benchmark, :subject, :value, :note, :link, :last_uid, :last_at, :author, :finding, made_at
FROM (SELECT max(strftime('%Y-%m-%dT%H:%M:%fZ'), coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', max(made_at), '+0.001 seconds'), ''))
               AS made_at
      FROM edit_log WHERE (kind, benchmark, subject) = (:kind, :benchmark, :subject));
