/* A back catalogue: a CSV file with a row for each profile to import. */
#ifndef INGEST_MANIFEST_H
#define INGEST_MANIFEST_H

#include "ingest/store/store.h"
#include "schema/support/timestamp.h"

struct manifest_entry {
    const char *path; /* of a readable file; absolute, or from the current directory */
    const char *benchmark, *name, *taken_at, *commit; /* as in run_spec; NULL where the row has none */
    struct tag *tags;
    size_t tag_count;
};

/* Set `arena`, where the entries and their texts go, and leave the rest zero. */
struct manifest {
    struct arena *arena;
    struct manifest_entry *entries;
    size_t count;
};

/* Reads and checks every row. An origin with no descriptor and no bytes is opened by its name; `encoding` may
 * be NULL. With DATE_ORDER_UNKNOWN, a date such as 25/04/2026 decides the order of all. */
bool manifest_read(struct manifest *manifest, struct origin origin, const char *encoding,
                   enum date_order order, struct error *err);

#endif
