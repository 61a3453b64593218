/* Sends the bulk of a large run to the disk while the rest is inserted, so that the commit has less to wait
 * for. */
#ifndef INGEST_STORE_WRITE_BEHIND_H
#define INGEST_STORE_WRITE_BEHIND_H

#include "schema/sql.h"

#include <pthread.h>

/* All zeros has not started. */
struct write_behind {
    sqlite3 *second;
    pthread_t thread;
    bool has_thread;
    int status; /* of the thread's sync */
};

/* Does nothing for a warehouse in memory. Both are called within the transaction, and the second in any case:
 * it gives `ok`, unless the disk has failed. */
bool write_behind_start(struct write_behind *behind, sqlite3 *db, struct error *err);
bool write_behind_end(struct write_behind *behind, bool ok, struct error *err);

#endif
