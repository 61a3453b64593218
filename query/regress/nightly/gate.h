/* The verdicts on the last night of one timeline. */
#ifndef QUERY_REGRESS_NIGHTLY_GATE_H
#define QUERY_REGRESS_NIGHTLY_GATE_H

#include "query/regress/nightly/findings.h"

/* Unless the metric is counted, fewer earlier runs than this say too little of the noise. */
enum { LEAST_EARLIER_RUNS = 3 };

struct tally {
    int64_t count;          /* of functions, and of whole runs that no function accounts for */
    struct finding largest; /* if there are any */
    const char *benchmark;
    int64_t since;
};

struct judgement {
    struct tally regressed, ongoing;
    size_t baseline_runs;
    bool has_too_few_runs, has_slowdown; /* the latter within the limit */
    double scale, detectable;            /* 0 without an earlier run */
};

/* Adds the findings. `max_slowdown` is negative for no limit. */
bool judge_last_night(struct timeline *t, double max_slowdown, struct judgement *out, struct error *err);

#endif
