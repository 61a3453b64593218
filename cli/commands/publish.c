#include "query/lake/publish.h"
#include "cli/call.h"
#include "cli/progress.h"
#include "query/table/figures.h"

static void show_progress(void *context, double done)
{
    progress_show(context, "runs", done);
}

static bool publish_lake(struct call *call, struct error *err)
{
    struct progress_bar bar = progress_start(call->console);
    const struct publish_request request = {call->arguments.items[0], call_option(call, "benchmark"),
                                            show_progress, &bar};
    struct published done;
    bool ok = call_open(call, WAREHOUSE_READ, err) && call_unlock(call, err) &&
              publish(&call->query, &request, &done, err);
    progress_clear(&bar);
    if (!ok)
        return false;
    if (done.rounded)
        console_say(call->console, "profdb: in %s, costs above 2^53 were rounded to the nearest double",
                    figure_plural(done.rounded, "run").text);
    console_say(call->console, "%s, %s and %s published to %s", figure_plural(done.runs, "new run").text,
                figure_plural(done.edited, "edited run").text, figure_plural(done.findings, "finding").text,
                request.directory);
    return true;
}

static const struct option options[] = {
    {"benchmark", "B", "publish this benchmark only"},
    {0},
};

const struct command publish_command = {
    .name = "publish",
    .arguments = "DIR",
    .summary = "write the history as Parquet, for Spark and DuckDB",
    .details =
        "Adds to the lake in DIR what it lacks: runs, functions, stacks, samples, flat profiles, calls, "
        "results and "
        "findings. It needs the duckdb program. The first one makes the lake, in a directory that is empty "
        "or missing.\n"
        "Ids are hashes of content, so many warehouses can publish to one lake, also at the same moment. It "
        "can be "
        "killed and run again.",
    .examples = "profdb publish /mnt/lake\nprofdb publish lake --benchmark server",
    .options = {options},
    .run = publish_lake,
};
