#include "cli/measure.h"

static bool list_changes(struct call *call, struct table *out, struct error *err)
{
    int64_t limit;
    return call_limit(call, &limit, err) && call_open_series(call, err) &&
           report_changes(&call->query, limit, out, err);
}

const struct command changes_command = {
    .name = "changes",
    .summary = "list when each function's cost changed, over the whole history",
    .details =
        "Each lasting step is listed at the run where it began, as a regression, an improvement, or cost "
        "that moved. So is slow creep, with the run where it ended. A run that departs and returns is an "
        "outlier.",
    .examples = "profdb changes\nprofdb changes --benchmark server --min-change 2",
    .options = {benchmark_options, SERIES_OPTIONS},
    .report = list_changes,
};
