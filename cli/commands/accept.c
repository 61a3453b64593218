#include "cli/measure.h"
#include "query/series/decisions.h"
#include "schema/upkeep/run_edits.h"

static bool accept_runs(struct call *call, struct error *err)
{
    bool undoes = call_flag(call, "undo");
    struct run_set runs = {0};
    int64_t changed = 0;
    if (!call_open(call, WAREHOUSE_WRITE, err))
        return false;
    bool ok = warehouse_begin(call->warehouse, err) &&
              runs_select(&call->query, call->arguments.items[0], call_option(call, "benchmark"),
                          SELECT_TO_JUDGE, &runs, err) &&
              accept_as_baseline(&call->query, &runs, !undoes, &changed, err) &&
              (!changed || run_edits_add(call->warehouse, runs.json, "is_accepted", span_of(""),
                                         value_text(undoes ? "0" : "1"), err));
    if (!warehouse_end(call->warehouse, ok, err))
        return false;
    if (!changed)
        console_say(call->console, "nothing to do: %s %s accepted", runs.label,
                    undoes ? "had not been" : "had already been");
    else if (undoes)
        console_say(call->console, "withdrew the acceptance of %s", runs.label);
    else
        console_say(call->console, "accepted %s: later runs are judged against the costs from there on",
                    runs.label);
    return true;
}

static const struct option accept_options[] = {
    {"undo", NULL, "withdraw an earlier accept"},
    {0},
};

const struct command accept_command = {
    .name = "accept",
    .arguments = "RUN",
    .summary = "make a run the new baseline",
    .details =
        "For a cost that is intended. 'profdb check' stops reporting the regressions up to this run, and "
        "judges later runs against the level that starts here. Earlier runs still supply the noise, and "
        "'profdb changes' still lists what happened.",
    .examples = "profdb accept latest --benchmark server\nprofdb accept 42 --undo",
    .options = {accept_options, benchmark_options},
    .run = accept_runs,
};
