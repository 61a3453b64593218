#include "cli/blame.h"

static bool compare(struct call *call, struct table *out, struct error *err)
{
    struct diff_request request = {.by = call_option(call, "by"),
                                   .sorts_by_total = call_option_is(call, "sort", "total")};
    struct repo repo = {0};
    bool is_by_line = call_option_is(call, "by", "line");
    enum detail detail = is_by_line                                              ? DETAIL_ALL
                         : !request.by || call_option_is(call, "by", "function") ? DETAIL_FUNCTIONS
                                                                                 : DETAIL_TREE;
    request.repo = call_flag(call, "repo") ? &repo : NULL;
    if (request.repo && !is_by_line)
        return fail(err, "add --by line", "--repo is for comparing lines");
    bool ok =
        call_limit(call, &request.limit, err) && call_sides_request(call, &request.sides, err) &&
        (!request.repo || (call_refuse_sql(call, err) && repo_open(&repo, call_option(call, "repo"), err))) &&
        call_select(call, call->arguments.items, SIDES, detail, request.sides.runs, err) &&
        report_diff(&call->query, &request, out, err);
    out->has_regression = call_flag(call, "fail") && value_as_integer(table_fact(out, "regressions")) > 0;
    repo_free(&repo);
    return ok;
}

static const struct option diff_options[] = {
    {"by", "function|path|line|file|module", "what to compare (default: function)"},
    {"sort", "self|total", "order by the growth of this cost (default: self)"},
    {"repo", "DIR", "with --by line: a clone of the project, to match and show lines at each run's commit"},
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
                "profdb diff latest~1 latest --by line --repo .\n"
                "profdb diff 1..5 6..10 --by path --focus parse",
    .options = {diff_options, change_options, SCOPE_OPTIONS},
    .report = compare,
};
