/* The samples of a V8 CPU profile, in a file of its own or in a trace. */
#ifndef INGEST_FORMATS_V8_SAMPLES_H
#define INGEST_FORMATS_V8_SAMPLES_H

#include "ingest/formats/v8/tree.h"

/* Microseconds from the start. All zeros is an empty list. */
struct v8_times {
    double *items;
    size_t count, capacity;
};

bool v8_add_time(struct v8_times *times, double time, struct error *err);

/* The same, for a time that counts from the one before. */
bool v8_add_delta(struct v8_times *times, double delta, struct error *err);

struct v8_samples {
    const int64_t *nodes; /* each sample's, by id */
    size_t count;
    const struct v8_times *times;
    uint32_t thread, hits_metric, time_metric; /* The last may be 0 if there are no times. */
};

/* The tree must have been linked. */
bool v8_add_samples(struct v8_tree *tree, const struct v8_samples *s, struct error *err);

#endif
