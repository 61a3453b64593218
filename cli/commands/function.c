#include "cli/source.h"
#include "query/reports/reports.h"

static bool show_function(struct call *call, struct table *out, struct error *err)
{
    struct scope scope;
    int64_t limit;
    return call_limit(call, &limit, err) && call_open_scope(call, DETAIL_ALL, &scope, err) &&
           report_function(&scope, call->arguments.items[1], limit, out, err) &&
           (call->forbids_paths || call_add_source(call, &scope.runs, out, err));
}

static const struct option options[] = {
    {"repo", "DIR", "a clone of the project, to show the source as it was at the run's commit"},
    {"source-dir", "DIR", "where to look for source files that are not where the profile says"},
    {0},
};

const struct command function_command = {
    .name = "function",
    .arguments = "RUN FUNCTION",
    .summary = "show a function's costs, callers, callees and hot lines",
    .details = "FUNCTION is a name, a key or NAME@FILE; namesakes are added up. CSV and TSV hold only the "
               "costs; JSON also has callers, callees and lines.",
    .examples = "profdb function latest main.parse --repo ~/src/app",
    .options = {options, SCOPE_OPTIONS},
    .report = show_function,
};
