#include "cli/call.h"
#include "query/reports/reports.h"

static bool list_cycles(struct call *call, struct table *out, struct error *err)
{
    struct scope scope;
    int64_t limit;
    return call_limit(call, &limit, err) && call_open_scope(call, DETAIL_FUNCTIONS, &scope, err) &&
           report_cycles(&scope, limit, out, err);
}

const struct command cycles_command = {
    .name = "cycles",
    .arguments = "RUN",
    .summary = "list the functions that call one another, with each cycle's cost",
    .details = "Cycles are numbered by falling size. A function that only calls itself is in none.",
    .examples = "profdb cycles startup.pstats",
    .options = {SCOPE_OPTIONS},
    .report = list_cycles,
};
