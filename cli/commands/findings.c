#include "cli/measure.h"

static bool list_findings(struct call *call, struct table *out, struct error *err)
{
    int64_t limit;
    return call_limit(call, &limit, err) && call_open_series(call, err) &&
           report_findings(&call->query, call_option(call, "status"), limit, out, err);
}

static const struct option options[] = {
    {"status", "open|investigating|accepted|noise|fixed", "list only the findings with this status"},
    BENCHMARK_OPTION,
    {0},
};

const struct command findings_command = {
    .name = "findings",
    .summary = "list every lasting change, with what was decided",
    .details = "A finding's id is the same tomorrow, after 'profdb prune', and in any warehouse with the "
               "same runs. A regression is 'open' until 'profdb triage' says otherwise, or is 'fixed' once "
               "its cost has returned. An improvement or a move needs no decision, and is 'accepted'.\n"
               "'profdb sql' has the same rows as the table findings.",
    .examples = "profdb findings --status open\nprofdb findings --benchmark server --format json",
    .options = {options, SERIES_OPTIONS},
    .report = list_findings,
};
