-- From version 1 to version 2: what changes in the tables that version 1 has. The views are made anew afterwards.
DROP VIEW IF EXISTS sample_values;
DROP VIEW IF EXISTS stack_frames;
DROP VIEW IF EXISTS flat_profile;
DROP VIEW IF EXISTS call_tree;
DROP VIEW IF EXISTS call_edges;

CREATE INDEX functions_by_name ON functions (name);
CREATE INDEX function_costs_with_ranges ON function_costs (run_id) WHERE total_kind = 1;

ALTER TABLE runs ADD COLUMN uid TEXT NOT NULL DEFAULT '';
UPDATE runs SET uid = uid_of(checksum, benchmark, name, taken_at, commit_id);

-- `tag` can have made two runs alike in all of that.
UPDATE runs SET uid = uid_of(runs.uid, place)
FROM (SELECT id, row_number() OVER (PARTITION BY uid ORDER BY id) AS place FROM runs) twins
WHERE twins.id = runs.id AND place > 1;
