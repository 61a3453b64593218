#include "cli/upkeep/transfer.h"
#include "ingest/remote/runs.h"
#include "query/remote/nights.h"
#include "schema/remote/edits.h"

/* The edits come first, as they say which runs are removed, and where and when the others belong. */
static bool pull(struct call *call, struct error *err)
{
    struct transfer t;
    struct remote *r = &t.remote;
    int64_t last = 0, runs, edits, removed;
    if (!call_integer(call, "last", 1, &last, err))
        return false;
    bool ok = transfer_start(&t, call, false, err) && call_open(call, WAREHOUSE_CREATE, err) &&
              remote_attach(r, call->warehouse, true, err) && edits_receive(r, &edits, &removed, err) &&
              nights_choose(r, last, err) && runs_receive(r, nights_wanted_sql, &runs, err) &&
              nights_settle(r, err);
    transfer_end(&t);
    if (ok)
        console_say(call->console, "%s: %s and %s added to %s%s%s", call->arguments.items[0],
                    figure_plural(runs, "run").text, figure_plural(edits, "edit").text,
                    call_warehouse_path(call), transfer_aside(removed, "removed").text,
                    transfer_aside(r->skipped, "skipped").text);
    return ok;
}

static const struct option options[] = {
    {"benchmark", "B", "pull this benchmark only; it is an error if the remote lacks it"},
    {"last", "N", "of each benchmark, only the last N nights and those that date its open findings"},
    {0},
};

const struct command pull_command = {
    .name = "pull",
    .arguments = "REMOTE",
    .summary = "bring in what others have pushed to a shared history",
    .details = REMOTE_HELP
    "\nAdds the runs that are new here and applies the edits, so a run that was removed elsewhere goes here "
    "too. Of two edits of one thing the later holds. Runs that were pruned here do not come back.\n"
    "It can be killed and run again. A damaged or foreign file is named and skipped, and makes the exit "
    "status 2.",
    .examples =
        "profdb pull /mnt/team/profiles\nprofdb pull s3:perf-history/profiles --benchmark server --last 30",
    .options = {options},
    .run = pull,
};
