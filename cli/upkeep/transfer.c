#include "cli/upkeep/transfer.h"

static void complain(void *context, const struct error *err)
{
    struct transfer *t = context;
    progress_clear(&t->bar);
    console_complain(t->call->console, err);
}

static void show_progress(void *context, const char *what, double done)
{
    struct transfer *t = context;
    progress_show(&t->bar, what, done);
}

bool transfer_start(struct transfer *out, struct call *call, bool may_create, struct error *err)
{
    *out = (struct transfer){call, .bar = progress_start(call->console)};
    return remote_open(&out->remote, call->arguments.items[0], call_option(call, "benchmark"), may_create,
                       (struct remote_watch){complain, show_progress, out}, err);
}

void transfer_end(struct transfer *t)
{
    progress_clear(&t->bar);
    if (t->remote.skipped)
        t->call->status = EXIT_ERROR;
    remote_close(&t->remote);
}

struct figure transfer_aside(int64_t count, const char *what)
{
    struct figure aside = {0};
    if (count)
        snprintf(aside.text, sizeof aside.text, ", %.30s %s", figure_count(value_integer(count)).text, what);
    return aside;
}
