#include "cli/measure.h"

static bool show_history(struct call *call, struct table *out, struct error *err)
{
    struct series_request request;
    int64_t limit;
    const char *name = call_option(call, "case");
    if (!name == !call->arguments.count)
        return fail(err, "write 'profdb history FUNCTION' or 'profdb history --case NAME'",
                    "history needs FUNCTION or --case, and only one");
    return call_limit(call, &limit, err) && call_series_request(call, &request, err) &&
           call_open(call, WAREHOUSE_READ, err) &&
           report_history(&call->query, &request, name ? name : call->arguments.items[0], name, limit, out,
                          err);
}

const struct command history_command = {
    .name = "history",
    .arguments = "[FUNCTION]",
    .summary = "show a function's cost, or a case's result, in each run",
    .details =
        "The steps and outliers that 'profdb changes' finds are marked: below the sparkline with an arrow "
        "for a step, ~ for cost that moved and ! for an outlier, and in the column 'kind'.",
    .examples = "profdb history main.parse\nprofdb history __init__@models.py --benchmark server --format "
                "csv\nprofdb history --case Parse",
    .options = {case_options, benchmark_options, SERIES_OPTIONS},
    .report = show_history,
};
