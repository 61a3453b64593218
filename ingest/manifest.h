/* A back catalogue: a CSV file with a row for each profile to import. */
#ifndef INGEST_MANIFEST_H
#define INGEST_MANIFEST_H

#include "ingest/sheet/sheet.h"
#include "schema/support/timestamp.h"

struct manifest_entry {
    const char *path;                      /* of a readable file; absolute, or from the current directory */
    const char *benchmark, *name, *commit; /* NULL where the row has none */
    bool has_time;
    int64_t time;      /* seconds since 1970 */
    const char **tags; /* each KEY=VALUE */
    size_t tag_count;
};

/* Owns the entries' texts. */
struct manifest {
    ARRAY(struct manifest_entry) entries;
    struct arena arena;
};

/* Reads and checks every row. `path` may be "-" for standard input, and `encoding` may be NULL. With
 * DATE_ORDER_UNKNOWN, a date such as 25/04/2026 decides the order of all. `manifest` starts as all zeros, and
 * is to be freed whatever the outcome. */
bool manifest_read(struct manifest *manifest, const char *path, const char *encoding, enum date_order order,
                   struct error *err);

void manifest_free(struct manifest *manifest);

#endif
