-- A copy of the samples, from which the filters on single samples delete.
CREATE TEMP TABLE kept_samples AS SELECT * FROM stored_samples;
DROP VIEW stored_samples;
CREATE TEMP VIEW stored_samples AS SELECT * FROM kept_samples;
