/* The server's use of a connection to the warehouse. Its queries and its waits fail once its time is up, the
 * server stops, or a writer has waited a little. */
#ifndef CLI_WEB_LEASE_H
#define CLI_WEB_LEASE_H

#include "cli/web/server.h"
#include "schema/warehouse.h"

enum lease_end { LEASE_HOLDS, LEASE_LATE, LEASE_LOCKED_OUT, LEASE_GAVE_WAY, LEASE_STOPPED };

/* Set `server`, and leave the rest zero. It must not move while it is open. */
struct lease {
    struct server *server;
    double deadline; /* by clock_seconds; 0 for none */
    sqlite3 *db;
    enum lease_end end;
    bool is_reading;
    double looked_at, writer_since;
    struct wait_notice notice;
};

/* The connection has profdb's SQL functions. */
bool lease_open(struct lease *lease, enum warehouse_mode mode, struct error *err);
void lease_close(struct lease *lease);

/* These go around a transaction that only reads. Each does nothing if that is so already. */
bool lease_lock(struct lease *lease, struct error *err);
void lease_unlock(struct lease *lease);

/* The context is the lease. */
bool lease_is_over(void *context);

/* After a failure: if the lease has ended, says why in the error's place. */
void lease_explain(const struct lease *lease, struct error *err);

#endif
