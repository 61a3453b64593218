/* What a run's functions have in common: the factor by which the machine was slower, and how well they agree
 * on it. */
#ifndef QUERY_REGRESS_STATISTICS_SPEED_H
#define QUERY_REGRESS_STATISTICS_SPEED_H

#include "query/regress/statistics/noise.h"

struct speed {
    double factor;   /* 1.3 if costs are 30% higher throughout; always 1 unless the rules are scaled */
    double variance; /* of that factor, relative */
    double spread;   /* the relative variance of the large functions' ratios, beyond sampling */
};

/* Both have `width` costs. False if memory ran out. */
bool speed_between(struct observation usual, struct observation run, size_t width, const struct rules *rules,
                   struct speed *out);

#endif
