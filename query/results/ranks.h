/* Statistics of repetitions that assume nothing of their distribution, as benchstat's do. */
#ifndef QUERY_RESULTS_RANKS_H
#define QUERY_RESULTS_RANKS_H

#include <stdbool.h>
#include <stddef.h>

/* Sorted. */
struct sample_of_values {
    const double *values;
    size_t count;
};

/* The two-sided p of Mann and Whitney's test. It is exact up to 50 values a side, or 25 if some are equal,
 * and beyond that normal with the corrections for ties and continuity. NAN when memory runs out. */
double mann_whitney(struct sample_of_values a, struct sample_of_values b);

/* The two values between which the median lies with 95% confidence or more. False if there are too few, as
 * five are. */
bool median_interval(struct sample_of_values sample, double *low, double *high);

/* The fewest repetitions a side with which p can be as low as that. */
size_t repetitions_for(double p);

#endif
