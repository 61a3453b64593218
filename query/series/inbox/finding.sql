-- The finding :number, and then the functions that explain it, the largest first.
SELECT * FROM inbox_changes WHERE :number IN (number, part_of) ORDER BY part_of NOT NULL, abs(change) DESC, function;
