-- The ids of the runs of :benchmark that have a commit, and those commits as lines for git.
SELECT group_concat(id, ' '), group_concat(replace(commit_id, char(10), ' ') || '^{commit}', char(10))
FROM runs WHERE benchmark = :benchmark AND commit_id NOT NULL;
