#include "cli/upkeep/removal.h"

static bool choose(struct call *call, struct run_set *out, struct error *err)
{
    ARRAY(int64_t) ids = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < call->arguments.count; i++) {
        /* So that `latest` cannot take a run from every benchmark unasked. */
        ok = runs_select(&call->query, call->arguments.items[i], call_option(call, "benchmark"),
                         SELECT_TO_COMBINE, out, err);
        for (size_t j = 0; ok && j < out->count; j++)
            ok = array_add(&ids, out->ids[j]) || fail_memory(err);
    }
    ok = ok && runs_of_ids(&call->query, ids.items, ids.count, out, err);
    free(ids.items);
    return ok;
}

static bool remove_named(struct call *call, struct table *out, struct error *err)
{
    return removal_run(call, choose, REMOVE_ALL, out, err);
}

static const struct option options[] = {
    BENCHMARK_OPTION,
    {"dry-run", NULL, "list the runs, and change nothing"},
    {"force", NULL, "remove accepted baselines too"},
    {0},
};

const struct command rm_command = {
    .name = "rm",
    .arguments = "RUN...",
    .summary = "remove runs",
    .details = "Removes the runs, all or none, with their originals and whatever no other run uses, and "
               "makes the file smaller. "
               "Accepted baselines are spared. The ids are never used again.",
    .examples = "profdb rm 12\nprofdb rm branch=experiment --benchmark server --dry-run\nprofdb rm "
                "old-benchmark@all --force",
    .options = {options},
    .report = remove_named,
};
