-- The notes to send, each with its path in the remote.
SELECT format('%s/findings/%s-%06d-%s-%s.finding', folder, id, number, replace(as_of, ':', '_'), state),
       state = 'withdrawn', * FROM unsent_notes;
