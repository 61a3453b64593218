/* The HTTP server. It listens on 127.0.0.1 alone, and serves nothing but visits: no file, script
 * or listing. */
#ifndef CLI_WEB_SERVER_H
#define CLI_WEB_SERVER_H

#include "cli/console.h"

/* Set the first four. It must not move while it runs. */
struct server {
    const struct console *console;
    const char *warehouse; /* its path */
    int port;              /* 0 for a free one, which server_start then writes here */
    double most_seconds;   /* how long a page may read, and so keep an import waiting; 0 for no limit */
    struct mg_context *context;
};

/* Requests are answered on other threads, until server_stop. */
bool server_start(struct server *server, struct error *err);
void server_stop(struct server *server);

#endif
