#include "cli/call.h"
#include "cli/web/server.h"

#include <signal.h>

enum { DEFAULT_PORT = 7878, LAST_PORT = 65535, DEFAULT_SECONDS = 10 };

static bool serve(struct call *call, struct error *err)
{
    int64_t port = DEFAULT_PORT;
    double seconds = DEFAULT_SECONDS;
    if (!call_real(call, "time-limit", 0, &seconds, err) || !call_integer(call, "port", 0, &port, err) ||
        !(port <= LAST_PORT ||
          fail(err, "write a number up to 65535", "--port: %lld is not a port", (long long)port)) ||
        !call_open(call, WAREHOUSE_READ, err) || !call_unlock(call, err))
        return false;
    struct server server = {call->console, call_warehouse_path(call), (int)port, seconds};
    sigset_t endings, before;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, &before); /* The server's threads inherit this. */
    bool ok = server_start(&server, err);
    if (ok) {
        int ending;
        fprintf(call->console->out, "http://127.0.0.1:%d/\n", server.port);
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
    {"time-limit", "S", "stop a page or a query after S seconds, or never if S is 0 (default: 10)"},
    {0},
};

const struct command serve_command = {
    .name = "serve",
    .summary = "browse the warehouse in a web browser",
    .details =
        "It prints its address, listens on 127.0.0.1 only, and changes nothing. Imports can go on meanwhile. "
        "Every user of this machine can read the warehouse through it.\n"
        "Each report is a page, and also JSON and CSV: 'profdb top latest --sort total' is "
        "/top?run=latest&sort=total, or /top.json with the same parameters.",
    .examples = "profdb serve\nprofdb serve --db nightly.db --port 0",
    .options = {options},
    .run = serve,
};
