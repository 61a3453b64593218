-- The cases that gave no result, and then the whole runs that were slower or faster.
SELECT * FROM inbox_notices ORDER BY change NOT NULL, abs(change) DESC, benchmark, "case";
