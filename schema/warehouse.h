/* Opening a warehouse, and taking turns to write it. A connection serves one thread at a time. */
#ifndef SCHEMA_WAREHOUSE_H
#define SCHEMA_WAREHOUSE_H

#include "schema/sql.h"

enum warehouse_mode {
    WAREHOUSE_READ,      /* It must exist, and may be read-only. */
    WAREHOUSE_WRITE,     /* It must exist. */
    WAREHOUSE_CREATE,    /* It is made if it is missing. */
    WAREHOUSE_UNTOUCHED, /* It must exist, and is not even rolled back. */
};

/* Told once each time that the connection has to wait for another. It must outlive the connection. */
struct wait_notice {
    void (*tell)(void *context); /* may be NULL */
    void *context;
    bool (*gives_up)(void *context); /* asked many times a second while it waits; may be NULL */
};

/* Brings an older warehouse up to date, or a temporary copy if it is not to be written. Refuses a newer one,
 * or any other file, untouched. `notice` may be NULL. Close the connection with sqlite3_close_v2. */
sqlite3 *warehouse_open(const char *path, enum warehouse_mode mode, const struct wait_notice *notice,
                        struct error *err);

/* An empty warehouse in memory, for profiles that are read without being stored. */
sqlite3 *warehouse_open_scratch(struct error *err);

/* Copies some runs (a JSON array of ids) of an open warehouse into an empty scratch one. */
bool warehouse_copy_runs(sqlite3 *scratch, sqlite3 *stored, const char *runs, bool with_tree,
                         bool with_samples, struct error *err);

/* Waits for the write lock, and starts a transaction. */
bool warehouse_begin(sqlite3 *db, struct error *err);

/* Commits if `ok`, else rolls back. Returns whether it committed. */
bool warehouse_end(sqlite3 *db, bool ok, struct error *err);

#endif
