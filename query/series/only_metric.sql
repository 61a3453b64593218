-- The metric and the unit of the series; each is NULL if they differ in it.
SELECT iif(min(metric) = max(metric), metric, NULL), iif(min(unit) = max(unit), unit, NULL) FROM series;
