/* A profile's drop_frames and keep_frames: the functions that pprof cuts from stacks as it loads them. */
#ifndef INGEST_FORMATS_PPROF_PRUNING_H
#define INGEST_FORMATS_PPROF_PRUNING_H

#include "schema/support/regex.h"

/* All zeros drops nothing. */
struct pruning {
    struct regex *drop, *keep;
};

/* False if an expression does not compile; then nothing is dropped. */
bool pruning_start(struct pruning *pruning, struct span drop, struct span keep);

bool pruning_drops(const struct pruning *pruning, struct span name, bool *drops, struct error *err);

void pruning_free(struct pruning *pruning);

#endif
