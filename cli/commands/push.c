#include "cli/upkeep/transfer.h"
#include "ingest/remote/runs.h"
#include "query/remote/notes.h"
#include "schema/remote/edits.h"

/* A note names runs, so those are there before it. */
static bool push(struct call *call, struct error *err)
{
    struct transfer t;
    struct remote *r = &t.remote;
    int64_t runs, edits, notes;
    if (!call_open(call, WAREHOUSE_READ, err) ||
        !runs_check_benchmark(&call->query, call_option(call, "benchmark"), err) || !call_unlock(call, err))
        return false;
    bool ok = transfer_start(&t, call, true, err) && remote_attach(r, call->warehouse, false, err) &&
              remote_list_homes(r, &(int64_t){0}, err) && edits_send(r, &edits, err) &&
              runs_send(r, &runs, err) && objects_flush(&r->objects, err) &&
              notes_send(&call->query, r, &notes, err) && objects_flush(&r->objects, err);
    transfer_end(&t);
    if (ok)
        console_say(call->console, "%s, %s and %s pushed to %s%s", figure_plural(runs, "run").text,
                    figure_plural(edits, "edit").text, figure_plural(notes, "finding").text,
                    call->arguments.items[0], transfer_aside(r->skipped, "skipped").text);
    return ok;
}

static const struct option options[] = {
    {"benchmark", "B", "push this benchmark only"},
    {0},
};

const struct command push_command = {
    .name = "push",
    .arguments = "REMOTE",
    .summary = "send runs, edits and decisions to a shared history",
    .details = REMOTE_HELP
    " The first push makes it, in a place that is empty or missing.\n"
    "Sends what the remote lacks: runs with their originals, tags, corrections, removals, acceptances, "
    "decisions and settings. It needs no lock, changes neither the warehouse nor any file that is there, and "
    "can be killed and run again. A run that has no original is named and skipped, and makes the exit status "
    "2.",
    .examples = "profdb push /mnt/team/profiles\nprofdb push s3:perf-history/profiles --benchmark server",
    .options = {options},
    .run = push,
};
