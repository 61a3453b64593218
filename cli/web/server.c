#include "cli/web/server.h"

#include "cli/web/guards.h"
#include "cli/web/keeper.h"
#include "cli/web/threads.h"
#include "cli/web/visit.h"

#include <civetweb.h>

/* With no referrer at all, a browser would not name the origin of a form. */
#define SAFETY_HEADERS                                                                                       \
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "      \
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'\r\n"                    \
    "Cross-Origin-Resource-Policy: same-origin\r\n"                                                          \
    "X-Content-Type-Options: nosniff\r\n"                                                                    \
    "Referrer-Policy: same-origin\r\n"

enum { LARGEST_FORM = 32768 };

/* A location is made of encoded parts, so it cannot end its header. */
static int reply(struct mg_connection *connection, enum http_status status, const char *type,
                 struct span body, const char *location)
{
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n%s%s%s%s%s"
              "Cache-Control: no-cache\r\nConnection: close\r\n" SAFETY_HEADERS "\r\n",
              (int)status, mg_get_response_code_text(connection, (int)status), type, body.size,
              strcmp(type, "text/csv") == 0 ? "Content-Disposition: attachment\r\n" : "",
              status == HTTP_BAD_METHOD ? "Allow: GET, HEAD\r\n" : "", location ? "Location: " : "",
              location ? location : "", location ? "\r\n" : "");
    if (strcmp(mg_get_request_info(connection)->request_method, "HEAD") != 0)
        mg_write(connection, body.data, body.size);
    return (int)status;
}

static int refuse(struct mg_connection *connection, enum http_status status, const char *reason)
{
    return reply(connection, status, "text/plain", span_of(reason), NULL);
}

static void *answer(void *visit)
{
    visit_answer(visit);
    return NULL;
}

static int pay_visit(struct mg_connection *connection, const char *form)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    struct visit visit = {request->user_data, span_of(request->local_uri).data, request->query_string, form};
    pthread_t thread;
    int status =
        thread_start_large(&thread, answer, &visit) && pthread_join(thread, NULL) == 0 && !visit.body.failed
            ? reply(connection, visit.status, visit.type, buffer_span(&visit.body), visit.location)
            : refuse(connection, HTTP_UNAVAILABLE, "profdb is out of memory.\n");
    visit_free(&visit);
    return status;
}

static int take_form(struct mg_connection *connection)
{
    char form[LARGEST_FORM + 1];
    long long length = mg_get_request_info(connection)->content_length;
    if (!guard_is_own_origin(mg_get_header(connection, "Sec-Fetch-Site"), mg_get_header(connection, "Origin"),
                             mg_get_header(connection, "Host"),
                             mg_get_header(connection, "X-Forwarded-Host")))
        return refuse(connection, HTTP_FORBIDDEN,
                      "profdb takes a form only from its own pages. A proxy must pass on the Host header.\n");
    if (length < 0 || length > LARGEST_FORM || mg_read(connection, form, (size_t)length) != length)
        return refuse(connection, HTTP_BAD_REQUEST, "The form must say its length, and be at most 32 KiB.\n");
    form[length] = '\0';
    return pay_visit(connection, form);
}

/* Every well-formed request ends here, so none reaches civetweb's own handlers. */
static int take_request(struct mg_connection *connection)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    const struct server *server = request->user_data;
    if (!guard_knows_host(server, mg_get_header(connection, "Host")))
        return refuse(connection, HTTP_FORBIDDEN,
                      "profdb answers only as localhost or 127.0.0.1, and to the names given with --host.\n");
    if (span_is_among(span_of(request->request_method), "GET HEAD"))
        return pay_visit(connection, NULL);
    if (server->can_write && strcmp(request->request_method, "POST") == 0)
        return take_form(connection);
    return refuse(connection, HTTP_BAD_METHOD,
                  "profdb answers only GET and HEAD; with --write it also takes the triage form.\n");
}

bool server_start(struct server *server, struct error *err)
{
    char address[80];
    snprintf(address, sizeof address, "%s:%d", server->listens_on ? server->listens_on : "127.0.0.1",
             server->port);
    /* A connection holds a thread even while it is idle, and each browser opens several ahead of need. */
    const char *options[] = {"listening_ports",
                             address,
                             "num_threads",
                             "32",
                             "max_request_size",
                             "65536",
                             "request_timeout_ms",
                             "30000",
                             "access_control_allow_origin",
                             "",
                             "enable_directory_listing",
                             "no",
                             NULL};
    const struct mg_callbacks callbacks = {.begin_request = take_request};
    struct mg_server_port port;
    if (*address == '[' && !mg_check_feature(MG_FEATURES_IPV6))
        return fail(err, "give --listen an IPv4 address",
                    "this system's civetweb library was built without IPv6");
    if (!keeper_start(server, err))
        return false;
    mg_init_library(0);
    server->context = mg_start(&callbacks, server, options);
    if (server->context && mg_get_server_ports(server->context, 1, &port) == 1) {
        server->port = port.port;
        return true;
    }
    server_stop(server);
    return fail(err,
                server->listens_on
                    ? "the address must be one of this machine's, and the port a free one"
                    : "another program may have that port: choose another --port, or 0 for a free one",
                "cannot listen on %s", address);
}

void server_stop(struct server *server)
{
    server->is_stopping = true;
    if (server->context)
        mg_stop(server->context);
    mg_exit_library();
    server->context = NULL;
    keeper_stop(server);
}
