#include "cli/web/guards.h"

/* An unknown name would be a site that has pointed its own at this machine. Any port passes, for tunnels. */
bool guard_knows_host(const struct server *server, const char *header)
{
    struct span host = span_of(header), name, port;
    if (span_split_last(host, ":", &name, &port) && span_is_digits(port))
        host = name;
    for (const char *const *known = server->hosts; known && *known; known++)
        if (span_is_caseless(host, *known))
            return true;
    return span_is_caseless(host, "localhost") || span_is(host, "127.0.0.1") || span_is(host, "[::1]") ||
           (server->listens_on && (!server->hosts || span_is(host, server->listens_on)));
}

/* No page can set these headers. Sec-Fetch-Site holds through any proxy, but browsers send it only to HTTPS
 * and to localhost. */
bool guard_is_own_origin(const char *fetch_site, const char *origin, const char *host,
                         const char *forwarded_host)
{
    struct span site = span_of(origin);
    if (fetch_site)
        return strcmp(fetch_site, "same-origin") == 0;
    return (span_skip(&site, "http://") || span_skip(&site, "https://")) && site.size &&
           ((host && span_is_caseless(site, host)) ||
            (forwarded_host && span_is_caseless(site, forwarded_host)));
}
