#include "cli/measure.h"

static bool compare(struct call *call, struct table *out, struct error *err)
{
    struct diff_request request = {.by = call_option(call, "by"),
                                   .sorts_by_total = call_option_is(call, "sort", "total")};
    if (!call_limit(call, &request.limit, err) || !call_sides_request(call, &request.sides, err) ||
        !call_select(call, call->arguments.items, SIDES,
                     call_option_is(call, "by", "function") || !request.by ? DETAIL_FUNCTIONS : DETAIL_TREE,
                     request.sides.runs, err))
        return false;
    if (!report_diff(&call->query, &request, out, err))
        return false;
    out->has_regression = call_flag(call, "fail") && value_as_integer(table_fact(out, "regressions")) > 0;
    return true;
}

static const struct option diff_options[] = {
    {"by", "function|path|file|module", "what to compare (default: function)"},
    {"sort", "self|total", "order by the growth of this cost (default: self)"},
    {"fail", NULL, "exit with 1 if anything regressed"},
    {0},
};

const struct command diff_command = {
    .name = "diff",
    .arguments = "BASE NEW",
    .summary = "compare two runs, and name what regressed",
    .details =
        "Each function gets a verdict on its self cost: regressed, improved, moved (renamed or inlined) or "
        "unchanged. 'via' is the caller through which most of the change came. A machine that is slower "
        "throughout, and changes within the noise, get no verdict.\n"
        "BASE and NEW are stored runs or profiles' paths. Several runs on a side are repetitions: their "
        "mean is compared, and their spread measures the noise.",
    .examples = "profdb diff latest~1 latest\n"
                "profdb diff before.pb.gz after.pb.gz --fail\n"
                "profdb diff 1..5 6..10 --by path --focus parse",
    .options = {diff_options, change_options, SCOPE_OPTIONS},
    .report = compare,
};
