#include "cli/call.h"
#include "query/reports/reports.h"

static bool list_runs(struct call *call, struct table *out, struct error *err)
{
    const char *benchmark = call_option(call, "benchmark"),
               *run = call->arguments.count ? call->arguments.items[0] : NULL;
    struct run_set runs;
    int64_t limit;
    bool ok = call_limit(call, &limit, err);
    if (run && call_is_path(call, run))
        ok = ok && call_read_paths(call, run, DETAIL_FUNCTIONS, &runs, err);
    else
        ok = ok && call_open(call, WAREHOUSE_READ, err) &&
             runs_check_benchmark(&call->query, benchmark, err) &&
             (!run || runs_select(&call->query, run, benchmark, SELECT_TO_LIST, &runs, err));
    return ok && report_runs(&call->query, run ? &runs : NULL, benchmark, limit, out, err);
}

const struct command runs_command = {
    .name = "runs",
    .arguments = "[RUN]",
    .summary = "list runs, oldest first",
    .examples = "profdb runs\nprofdb runs --benchmark server --limit 0\nprofdb runs branch=main",
    .options = {run_options},
    .report = list_runs,
};
