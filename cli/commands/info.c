#include "cli/measure.h"
#include "query/reports/reports.h"

static bool show_info(struct call *call, struct table *out, struct error *err)
{
    struct scope scope;
    struct scope_spec spec;
    struct run_set runs;
    struct results_request request;
    int64_t results;
    if (!call_select(call, call->arguments.items, 1, DETAIL_ALL, &runs, err) ||
        !runs_count_results(&call->query, &runs, &results, err))
        return false;
    if ((size_t)results == runs.count)
        return call_results_request(call, &request, err) &&
               report_results(&call->query, &runs, &request, out, err);
    return call_scope_spec(call, &runs, &spec, err) && scope_open(&scope, &call->query, &spec, err) &&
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
