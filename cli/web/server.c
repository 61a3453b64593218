#include "cli/web/server.h"

#include "cli/web/visit.h"

#include <civetweb.h>
#include <pthread.h>

#define SAFETY_HEADERS                                                                                       \
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "      \
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'\r\n"                    \
    "Cross-Origin-Resource-Policy: same-origin\r\n"                                                          \
    "X-Content-Type-Options: nosniff\r\n"                                                                    \
    "Referrer-Policy: no-referrer\r\n"

enum { STACK_BYTES = 8 << 20 };

struct exchange {
    const struct server *server;
    const struct mg_request_info *request;
    struct visit visit;
};

/* Another name would be a site that has pointed its own at this machine. Any port passes, for tunnels. */
static bool is_own_host(const char *header)
{
    struct span host = span_of(header), name, port;
    if (span_split_last(host, ":", &name, &port) && span_is_digits(port))
        host = name;
    return span_is_caseless(host, "localhost") || span_is(host, "127.0.0.1") || span_is(host, "[::1]");
}

static int reply(struct mg_connection *connection, enum http_status status, const char *type,
                 struct span body)
{
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n%s%s"
              "Cache-Control: no-cache\r\nConnection: close\r\n" SAFETY_HEADERS "\r\n",
              (int)status, mg_get_response_code_text(connection, (int)status), type, body.size,
              strcmp(type, "text/csv") == 0 ? "Content-Disposition: attachment\r\n" : "",
              status == HTTP_BAD_METHOD ? "Allow: GET, HEAD\r\n" : "");
    if (strcmp(mg_get_request_info(connection)->request_method, "HEAD") != 0)
        mg_write(connection, body.data, body.size);
    return (int)status;
}

static void *answer(void *context)
{
    struct exchange *exchange = context;
    visit_answer(&exchange->visit, exchange->server->warehouse, span_of(exchange->request->local_uri).data,
                 exchange->request->query_string);
    return NULL;
}

/* civetweb's threads have stacks too small for the deepest query that SQLite accepts. */
static bool answer_on_large_stack(struct exchange *exchange)
{
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool ok = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
              pthread_create(&thread, &attributes, answer, exchange) == 0 && pthread_join(thread, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return ok;
}

/* Every well-formed request ends here, so none reaches civetweb's own handlers. */
static int take_request(struct mg_connection *connection)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    const struct server *server = request->user_data;
    if (!is_own_host(mg_get_header(connection, "Host")))
        return reply(connection, HTTP_FORBIDDEN, "text/plain",
                     span_of("profdb answers only as localhost or 127.0.0.1.\n"));
    if (!span_is_among(span_of(request->request_method), "GET HEAD"))
        return reply(connection, HTTP_BAD_METHOD, "text/plain",
                     span_of("profdb answers only GET and HEAD.\n"));
    struct exchange exchange = {server, request, {server->most_seconds, .call.console = server->console}};
    struct visit *visit = &exchange.visit;
    int status =
        answer_on_large_stack(&exchange) && !visit->body.failed
            ? reply(connection, visit->status, visit->type, buffer_span(&visit->body))
            : reply(connection, HTTP_UNAVAILABLE, "text/plain", span_of("profdb is out of memory.\n"));
    visit_free(visit);
    return status;
}

bool server_start(struct server *server, struct error *err)
{
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", server->port);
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
    mg_init_library(0);
    server->context = mg_start(&callbacks, server, options);
    if (server->context && mg_get_server_ports(server->context, 1, &port) == 1) {
        server->port = port.port;
        return true;
    }
    server_stop(server);
    return fail(err, "another program may have that port: choose another --port, or 0 for a free one",
                "cannot listen on %s", address);
}

void server_stop(struct server *server)
{
    if (server->context)
        mg_stop(server->context);
    mg_exit_library();
    server->context = NULL;
}
