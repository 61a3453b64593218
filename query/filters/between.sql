-- --between: keeps the samples from :first up to, but not at, :last nanoseconds after the run's start.
DELETE FROM kept_samples WHERE time IS NULL OR time < :first OR time >= :last;
