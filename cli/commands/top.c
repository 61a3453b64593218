#include "cli/call.h"
#include "query/filters/arguments.h"
#include "query/reports/reports.h"

static bool rank(struct call *call, struct table *out, struct error *err)
{
    const char *ranks = call_option(call, "rank"), *least = call_option(call, "min-value");
    struct top_request request = {
        .by = call_option_or(call, "by", "function"),
        .sort = call_option_or(call, "sort", "self"),
        .min_pct = call_option(call, "min-pct"),
        .per_call = call_flag(call, "per-call"),
        .is_for_people = call->is_for_people,
    };
    if (least && !value_parse_number(span_of(least), &request.min_value))
        return fail(err, "write a plain number, in the metric's unit", "--min-value: '%s' is not a number",
                    least);
    if (!call_limit(call, &request.limit, err) ||
        !positions_parse("rank", ranks ? ranks : ":", &request.first_rank, &request.last_rank, err))
        return false;
    if (ranks && !call_flag(call, "limit"))
        request.limit = ALL_ROWS;
    bool by_place = strcmp(request.by, "file") == 0 || strcmp(request.by, "module") == 0;
    enum detail detail = by_place                              ? DETAIL_TREE
                         : strcmp(request.by, "function") == 0 ? DETAIL_FUNCTIONS
                                                               : DETAIL_ALL;
    struct run_set runs;
    return call_select(call, call->arguments.items, 1, detail, &runs, err) &&
           call_scope_spec(call, &runs, &request.spec, err) && report_top(&call->query, &request, out, err);
}

static const struct option options[] = {
    {"sort", "self|total|calls|name", "what to rank by (default: self)"},
    {"by", "function|file|module|line|thread|rank", "what to group by (default: function)"},
    {"per-call", NULL, "rank by the cost of one call"},
    {"rank", "A:B", "show the rows from rank A to rank B"},
    {"min-pct", "P", "show the rows whose sorted figure is at least P% of the total"},
    {"min-value", "V", "show the rows whose sorted figure is at least V, in the metric's unit"},
    {0},
};

const struct command top_command = {
    .name = "top",
    .arguments = "RUN",
    .summary = "rank functions by cost",
    .details = "Self is the cost of a function's own code. Total adds all that it calls, and counts a "
               "recursive stack once.\n"
               "--metric may be a list such as time,words, or all. The rows are ranked by the first.",
    .examples = "profdb top cpu.pb.gz\nprofdb top latest --sort total --min-pct 5\nprofdb top latest --focus "
                "solve --by thread",
    .options = {options, SCOPE_OPTIONS},
    .report = rank,
};
