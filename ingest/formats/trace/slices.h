/* One thread's slices of time, in any order, and the stacks that they make. Times are nanoseconds. */
#ifndef INGEST_FORMATS_TRACE_SLICES_H
#define INGEST_FORMATS_TRACE_SLICES_H

#include "ingest/builder.h"
#include "schema/support/array.h"

/* Within this bound, the difference of two times fits in 64 bits. */
#define SLICE_LATEST (INT64_MAX / 2)
#define SLICE_UNENDED INT64_MIN
#define SLICE_NO_START "ends of slices that began before the recording, which are dropped"

struct slice {
    int64_t start, end;
    uint32_t function; /* Among `marks`, 0 is an end. */
    uint32_t order;    /* in the file */
};

struct slice_list {
    struct slice *items;
    size_t count, capacity;
};

/* All zeros is a thread with nothing. */
struct slices {
    struct slice_list whole;
    struct slice_list marks; /* starts and ends that are paired by their times, which are in `start` */
};

/* What the threads of a trace share. Set the first three members. */
struct slice_sums {
    struct builder *out;
    uint32_t time_metric, calls_metric;
    int64_t overlaps;
};

/* Adds their time and calls, and frees them. */
bool slices_add_up(struct slices *slices, uint32_t thread, struct slice_sums *sums, struct error *err);

void slices_free(struct slices *slices);

#endif
