/* Two sides, each of one run or of several repetitions. Here every run is a night of its own, the base's
 * first. */
#ifndef QUERY_SERIES_STATISTICS_COMPARE_H
#define QUERY_SERIES_STATISTICS_COMPARE_H

#include "query/series/statistics/contrast.h"

struct comparison {
    size_t counts[SIDES]; /* of runs; at least one each */
    double scale;         /* the new side's costs, divided by this, are at the base's speed */
    double *factors;      /* the same for each run */
    double *quanta;       /* each run's, at the base's speed */
    double usual, unrest; /* as in struct noise and struct level */
    double
        detectable; /* the growth that would show in a function with 1% of the run, as a share of the run */
    ARRAY(struct change) changes;
};

/* Set `counts` first. The speeds always come from the functions, so that all ways to compare two runs agree
 * on them. Free it after a failure too. */
bool compare_speeds(const struct nights *functions, struct comparison *comparison);

/* Finds the changes among the functions of the same runs, or among their paths, files, modules or lines. */
bool compare_items(const struct nights *items, bool with_groups, struct comparison *comparison);

void comparison_free(struct comparison *comparison);

#endif
