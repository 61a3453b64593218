/* Whom the server answers, by a request's headers. */
#ifndef CLI_WEB_GUARDS_H
#define CLI_WEB_GUARDS_H

#include "cli/web/server.h"

/* Whether it answers to that Host, which may be NULL. */
bool guard_knows_host(const struct server *server, const char *host);

/* Whether a browser says that the request comes from one of the server's own pages. Each may be NULL. */
bool guard_is_own_origin(const char *fetch_site, const char *origin, const char *host,
                         const char *forwarded_host);

#endif
