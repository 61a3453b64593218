/* What the items of two nights have in common: the factor by which the machine was slower, and how well they
 * agree on it. Swapping the two inverts the factor, and changes nothing else. */
#ifndef QUERY_SERIES_STATISTICS_SPEED_H
#define QUERY_SERIES_STATISTICS_SPEED_H

#include "query/series/statistics/grid.h"
#include "query/series/statistics/noise.h"

/* The costs of a night, or their means over several. */
struct sighting {
    const double *costs; /* by column of the grid's items */
    struct level whole;
};

struct speed {
    double factor;    /* 1.3 if costs are 30% higher throughout; always 1 unless the rules are scaled */
    double variance;  /* of that factor, relative */
    double spread;    /* the v of one night of a typical large item; chance can make it negative */
    double precision; /* of the spread: the inverse of its variance; 0 if too few items tell */
};

/* `usual` is the spread that is expected. */
bool speed_between(const struct grid *grid, struct sighting from, struct sighting to, double usual,
                   struct speed *out);

/* What one sample would be worth if sampling explained how the small items differ between two nights. A timer
 * takes no samples, but a process that is put aside for 4 ms adds them all to whichever function it was in,
 * and that is much the same. */
struct grain {
    double all;
    double others;   /* without the largest difference, which may be the one that is being judged */
    double balanced; /* Noise goes both ways. This also leaves out what goes far more one way, as real changes
                        do. */
};

/* Zeroed room for each of a series' items, which stays zeroed. */
struct grain_room {
    double costs[2];
    float calls[2];
};

/* Both are at the speed of `to`, where costs are `factor` times those of `from`; 0 if too few items tell. */
struct grain grain_between(const struct nights *nights, size_t from, size_t to, double factor,
                           struct grain_room *room);

/* The quantum of a night in which the small items show that grain. */
double night_quantum(const struct rules *rules, const struct night *night, double grain);

#endif
