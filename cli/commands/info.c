#include "cli/call.h"
#include "query/reports/reports.h"

static bool show_info(struct call *call, struct table *out, struct error *err)
{
    struct scope scope;
    return call_open_scope(call, DETAIL_ALL, &scope, err) &&
           report_info(&scope, call->arguments.items[0], out, err);
}

const struct command info_command = {
    .name = "info",
    .arguments = "RUN",
    .summary = "show what a run measured, and where to start",
    .examples = "profdb info latest\nprofdb info Deep.data",
    .options = {metric_options, run_options},
    .report = show_info,
};
