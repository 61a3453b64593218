#include "ingest/store/reimport.h"
#include "cli/call.h"
#include "query/table/figures.h"
#include "schema/upkeep/remove.h"

struct tally {
    int64_t done, skipped, failed;
};

/* A run that cannot be read is reported, and stays as it is. A failure to write ends the command. */
static bool reimport_run(struct call *call, int64_t run, struct tally *tally, struct error *err)
{
    struct profile *profile;
    if (!reimport_read(call->warehouse, run, &profile, err)) {
        error_set(err, where_file(NULL), err->hint, "run %lld stays as it was: %s", (long long)run,
                  err->message);
        console_complain(call->console, err);
        tally->failed++;
        return true;
    }
    bool ok = !profile || reimport_replace(call->warehouse, run, profile, err);
    tally->done += profile != NULL;
    tally->skipped += profile == NULL;
    profile_free(profile);
    return ok;
}

static bool choose(struct call *call, struct run_set *out, struct error *err)
{
    const char *benchmark = call_option(call, "benchmark");
    if (call->arguments.count)
        return runs_select(&call->query, call->arguments.items[0], benchmark, SELECT_TO_LIST, out, err);
    return runs_check_benchmark(&call->query, benchmark, err) &&
           runs_of_query(&call->query,
                         "SELECT id FROM runs WHERE :benchmark IS NULL OR benchmark = :benchmark",
                         PARAMS({"benchmark", value_text(benchmark)}), out, err);
}

static bool reimport(struct call *call, struct error *err)
{
    struct run_set runs;
    struct tally tally = {0};
    bool ok = call_open(call, WAREHOUSE_WRITE, err) && choose(call, &runs, err);
    for (size_t i = 0; ok && i < runs.count; i++)
        ok = reimport_run(call, runs.ids[i], &tally, err);
    if (!ok || !warehouse_begin(call->warehouse, err) ||
        !warehouse_end(call->warehouse, remove_unused(call->warehouse, err), err))
        return false;
    if (tally.skipped)
        console_say(call->console, "skipped %s with no original", figure_plural(tally.skipped, "run").text);
    console_say(call->console, "%s read again", figure_plural(tally.done, "run").text);
    call->status = tally.failed ? EXIT_ERROR : EXIT_DONE;
    return true;
}

static const struct option options[] = {
    BENCHMARK_OPTION,
    {0},
};

const struct command reimport_command = {
    .name = "reimport",
    .arguments = "[RUN]",
    .summary = "read the stored originals again, with this version's readers",
    .details = "Replaces the figures of each run (by default, of all), whole or not at all, using the "
               "options that it was imported with. "
               "Its id, name, benchmark, time, commit, tags and acceptance stay.\n"
               "A run with no original is skipped. One that can no longer be read stays as it was, and makes "
               "the exit status 2.",
    .examples = "profdb reimport\nprofdb reimport 10..20 --benchmark server",
    .options = {options},
    .run = reimport,
};
