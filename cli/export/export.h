/* Writers of other tools' formats. Whoever opened the stream checks it for write errors. */
#ifndef CLI_EXPORT_EXPORT_H
#define CLI_EXPORT_EXPORT_H

#include "query/snapshot/snapshot.h"

#include <stdio.h>

/* What a format could not hold, counted so that the user can be told. */
struct losses {
    int64_t negative;  /* values left out */
    int64_t rounded;   /* values that had a fraction */
    int64_t stackless; /* values left out for having no stack */
    int64_t uncounted; /* calls written with a count of 1 */
    int64_t costless;  /* calls written with a cost of 0 */
    int64_t repeated;  /* values of labels left out for having the key of another */
};

struct export_job {
    const struct snapshot *snapshot;
    FILE *out;
    bool is_raw; /* CSV does not guard formulas. */
    bool is_terminal;
    struct buffer text;
    struct losses losses;
    struct error *err;
};

struct exporter {
    const char *name;
    unsigned parts; /* of enum snapshot_part */
    bool holds_one_metric, is_binary;
    bool (*write)(struct export_job *job);
};

extern const struct exporter folded_exporter, csv_exporter, pprof_exporter, otlp_exporter,
    speedscope_exporter, callgrind_exporter;

/* Writes the job's text and empties it. On a terminal, control characters are spelled out. */
bool export_flush(struct export_job *job);

/* Whether the value is above 0. One below is counted as lost. */
bool export_is_positive(struct export_job *job, struct value value);

/* For formats that hold only integers: a time with fractions is written in nanoseconds. */
const char *export_whole_unit(const struct snapshot_metric *metric);

/* A value in that unit. What rounding leaves is carried to the next value, so that the sum stays right. */
bool export_whole_value(struct export_job *job, const struct snapshot_metric *metric, struct value value,
                        double *carry, int64_t *out);

/* The numbers from 1 to `count`, sorted; the comparison gets pointers to two of them, and the snapshot. The
 * caller frees the array. NULL with the error set. */
uint32_t *export_sorted(struct export_job *job, size_t count,
                        int (*compare)(const void *, const void *, void *));

#endif
