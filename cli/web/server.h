/* The HTTP server. It serves nothing but visits: no file, script or listing. */
#ifndef CLI_WEB_SERVER_H
#define CLI_WEB_SERVER_H

#include "cli/console.h"

#include <stdatomic.h>

/* Set the first group, and leave the rest zero. It must not move while it runs. */
struct server {
    const struct console *console;
    const char *warehouse; /* its path */
    int port;              /* 0 for a free one, which server_start then writes here */
    double most_seconds;   /* how long a page may take; 0 for no limit */
    /* NULL for 127.0.0.1, under this machine's own names and with no prefix. Else an IP address, with IPv6 in
     * brackets. */
    const char *listens_on;
    const char *const *hosts; /* NULL, or the only further names that it answers to; ends with NULL */
    const char *repo;         /* may be NULL */
    const char *author;       /* whom the triage form suggests; may be NULL */
    bool can_write, hides_sql;

    struct mg_context *context;
    struct keeper *keeper;
    atomic_bool is_stopping;
    atomic_int readers; /* the leases that hold the warehouse's lock */
};

/* Requests are answered on other threads, until server_stop. */
bool server_start(struct server *server, struct error *err);

/* The pages that are being made end as soon as they can. */
void server_stop(struct server *server);

#endif
