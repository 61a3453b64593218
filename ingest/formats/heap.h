/* The metrics of heap profilers, so that each has the same name whichever of them measured it. */
#ifndef INGEST_FORMATS_HEAP_H
#define INGEST_FORMATS_HEAP_H

#include "ingest/builder.h"

#define HEAP_ALLOCATED "alloc_space"
#define HEAP_ALLOCATIONS "alloc_objects"
#define HEAP_PEAK "peak_space" /* in use at the instant when the whole heap was largest */
#define HEAP_LEAKED "leaked_space"

/* A name that ends in _space is in bytes, and any other a count. These profilers see every allocation. */
static inline uint32_t heap_metric(struct builder *out, const char *name)
{
    return builder_metric(
        out, (struct metric_spec){span_of(name), span_of(span_ends(span_of(name), "_space") ? "bytes" : ""),
                                  METRIC_COUNTED, .is_memory = true});
}

#endif
