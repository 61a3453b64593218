/* Makes up nights of profiles, imports each, and asks the code of `check` about it. */
#ifndef TESTS_BENCH_SIMULATION_H
#define TESTS_BENCH_SIMULATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum noise_kind {
    NOISE_PLAIN,       /* log-normal */
    NOISE_HEAVY_TAILS, /* Student's t with four degrees of freedom, of the same variance */
    NOISE_GROUP, /* plain, and on one night in ten a tenth of the functions move together by about 30% */
};

struct scenario {
    const double *shares; /* of the functions; they add up to 1 */
    size_t functions;
    double samples; /* a night's, on average */
    double wobble;  /* by how much a function varies between nights; each has from half to double this */
    double machine; /* by how much all do together */
    enum noise_kind noise;
    bool of_cases; /* It has benchmark results in the place of a profile, and no shares. All have the same
                      wobble. */
};

/* The caller frees them. */
double *zipf_shares(size_t functions, double exponent);

/* The share of nights without a change on which `check` fails. Each has at least a window before it. */
double false_alarm_rate(const struct scenario *scenario, size_t nights, uint64_t seed);

/* Shares of the trials, in each of which a function with 1% of the run gains `step` of it after one
 * window. */
struct detection {
    double found;       /* It alone raised an alarm, within the nights that were given. */
    double dated_right; /* Of those: ten nights later it has had one alarm, and is one finding on the right
                           night. */
};

struct detection detection_rate(const struct scenario *scenario, double step, size_t nights, size_t trials,
                                uint64_t seed);

#endif
