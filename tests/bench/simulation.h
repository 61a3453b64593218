/* Made-up nights, judged by the statistics of `check`. The same seed gives the same figures. */
#ifndef TESTS_BENCH_SIMULATION_H
#define TESTS_BENCH_SIMULATION_H

#include <stddef.h>
#include <stdint.h>

struct scenario {
    const double *shares; /* of the functions; they add up to 1 */
    size_t functions;
    double samples; /* in a night of usual speed */
    double wobble;  /* a typical function's relative noise between nights; each has its own, from half to
                       double */
    double machine; /* the same for the whole machine */
};

/* Shares that fall as rank to the power of minus `exponent`. The caller frees them. */
double *zipf_shares(size_t functions, double exponent);

/* The fraction of nights that raise any alarm although nothing changes. Each has a full window before it. */
double false_alarm_rate(const struct scenario *scenario, size_t nights, uint64_t seed);

/* The fraction of trials in which a function that had 1% of the run gains `step` of it, and within so many
 * nights it alone is found to have regressed. */
double detection_rate(const struct scenario *scenario, double step, size_t nights, size_t trials,
                      uint64_t seed);

#endif
