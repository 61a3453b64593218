#include "cli/measure.h"
#include "cli/web/server.h"
#include "query/source/repo.h"

#include <arpa/inet.h>
#include <signal.h>

enum { DEFAULT_PORT = 7878, LAST_PORT = 65535, DEFAULT_SECONDS = 10 };

static bool is_address(const char *text)
{
    struct in6_addr ignored;
    return text && inet_pton(strchr(text, ':') ? AF_INET6 : AF_INET, text, &ignored) == 1;
}

/* ADDRESS or ADDRESS:PORT. An IPv6 address with a port stands in brackets. */
static bool read_address(struct call *call, struct server *server, int64_t *port, struct error *err)
{
    const char *typed = call_option(call, "listen");
    struct span address = span_of(typed), before, digits;
    if (!typed)
        return true;
    if (!is_address(typed) && span_split_last(address, ":", &before, &digits) && span_is_digits(digits) &&
        span_integer(digits, port))
        address = before;
    if (span_skip(&address, "["))
        span_chop(&address, "]");
    const char *bare =
        arena_copy(&call->query.arena, span_is(address, "localhost") ? span_of("127.0.0.1") : address);
    if (bare && !is_address(bare))
        return fail(err, "write one such as 0.0.0.0 or 192.0.2.7:8080", "--listen: '%s' is not an IP address",
                    typed);
    server->listens_on = bare && strchr(bare, ':') ? arena_format(&call->query.arena, "[%s]", bare) : bare;
    return server->listens_on || fail_memory(err);
}

static bool read_hosts(struct call *call, struct server *server, struct error *err)
{
    const char **hosts = arena_array(&call->query.arena, call->options.count + 1, sizeof *hosts);
    size_t count = 0;
    if (!hosts)
        return fail_memory(err);
    for (struct option_values each = {call, "host"}; option_next_value(&each);)
        hosts[count++] = each.value;
    hosts[count] = NULL;
    server->hosts = count ? hosts : NULL;
    return true;
}

static bool check_repo(const char *directory, struct error *err)
{
    struct repo repo = {0};
    bool ok = !directory || repo_open(&repo, directory, err);
    repo_free(&repo);
    return ok;
}

/* Those who come through a proxy are not whoever started the server. */
static bool read_options(struct call *call, struct server *server, struct error *err)
{
    int64_t port = DEFAULT_PORT;
    *server = (struct server){call->console, call_warehouse_path(call), .most_seconds = DEFAULT_SECONDS,
                              .repo = call_option(call, "repo"), .can_write = call_flag(call, "write")};
    if (!call_real(call, "time-limit", 0, &server->most_seconds, err) ||
        !read_address(call, server, &port, err) || !call_integer(call, "port", 0, &port, err) ||
        !read_hosts(call, server, err))
        return false;
    if (port > LAST_PORT)
        return fail(err, "write a number up to 65535", "--port: %lld is not a port", (long long)port);
    server->port = (int)port;
    server->hides_sql = server->listens_on && !call_flag(call, "sql");
    server->author = server->listens_on ? NULL : call_author(call);
    return check_repo(server->repo, err);
}

static bool serve(struct call *call, struct error *err)
{
    struct server server;
    if (!read_options(call, &server, err) ||
        !call_open(call, server.can_write ? WAREHOUSE_WRITE : WAREHOUSE_READ, err) || !call_unlock(call, err))
        return false;
    sigset_t endings, before;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, &before); /* The server's threads inherit this. */
    bool ok = server_start(&server, err);
    if (ok) {
        int ending;
        fprintf(call->console->out, "http://%s:%d/\n", server.listens_on ? server.listens_on : "127.0.0.1",
                server.port);
        fflush(call->console->out);
        console_say(call->console, "profdb: serving %s; Ctrl+C stops it", server.warehouse);
        sigwait(&endings, &ending);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (ok)
        server_stop(&server);
    return ok;
}

static const struct option options[] = {
    {"port", "N", "listen on this port, or on a free one if N is 0 (default: 7878)"},
    {"repo", "DIR", "show each finding's suspects from this clone"},
    {"write", NULL, "allow the triage form, and no other change"},
    {"listen", "ADDRESS",
     "listen on this IP address, for a proxy and under any prefix; this turns the SQL page off"},
    {"host", "NAME", "answer to this name, and with --listen to no other; may be repeated"},
    {"sql", NULL, "keep the SQL page with --listen"},
    {"time-limit", "S", "stop a page or a query after S seconds, or never if S is 0 (default: 10)"},
    {0},
};

const struct command serve_command = {
    .name = "serve",
    .summary = "browse the warehouse in a web browser",
    .details =
        "The first page lists the open findings of all benchmarks. It prints its address, listens on "
        "127.0.0.1 "
        "unless there is --listen, and changes nothing unless there is --write. Imports can go on meanwhile. "
        "There is no login: whoever can reach it can read the warehouse.\n"
        "Each report is a page, and also JSON and CSV: 'profdb top latest --sort total' is "
        "/top?run=latest&sort=total, or /top.json with the same parameters.",
    .examples = "profdb serve --repo . --write\nprofdb serve --db nightly.db --port 0\n"
                "profdb serve --listen 127.0.0.1:7878 --host perf.example.com",
    .options = {options},
    .run = serve,
};
