/* What a reader of benchmark results tells the builder, in the place of functions and samples. Handles and
 * failures are as in builder.h, whose facts and time apply too. */
#ifndef INGEST_RESULTS_H
#define INGEST_RESULTS_H

#include "ingest/builder.h"

/* The same name and package give the same case. The package may be empty. --rename applies to the name. */
uint32_t builder_case(struct builder *b, struct span name, struct span package);

enum case_outcome { CASE_OK, CASE_SKIPPED, CASE_FAILED };

/* The worst outcome holds, with its first message. A failed case keeps no measurement, and one that has some
 * is not skipped. */
void builder_case_outcome(struct builder *b, uint32_t case_handle, enum case_outcome outcome,
                          struct span message);

enum better { BETTER_BY_UNIT, BETTER_LOWER, BETTER_HIGHER };

/* A metric, and what brings a number in the harness's unit to the metric's own. */
struct result_scale {
    uint32_t metric;
    double factor;
};

/* Times, rates and sizes convert, however they are spelled: "us/op", "ms", "ops/ms", "iter/sec", "KiB". With
 * no name the unit gives one: `time` in nanoseconds, `throughput` in ops/s, `bytes_per_second`, `alloc_space`
 * for B/op, `alloc_objects` for allocs/op, `size` in bytes; or else the unit itself. By its unit, higher is
 * better for whatever is per second. --better overrules a metric that it names, and settles those whose unit
 * does not tell. Asking again is cheap. */
struct result_scale builder_result_metric(struct builder *b, struct span name, struct span unit,
                                          enum better better);

/* One repetition, of `iterations` operations or 0 if that is unknown. The first metric that a case is given
 * is the one that it is judged by. A value that is not finite is a failure. */
void builder_result(struct builder *b, uint32_t case_handle, struct result_scale scale, double value,
                    int64_t iterations);

#endif
