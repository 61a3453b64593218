#include "cli/blame.h"

/* If only one side has results, the comparison of profiles says what is wrong. */
static bool compare_either(struct call *call, const struct diff_request *request, struct table *out,
                           struct error *err)
{
    const struct run_set *runs = request->sides.runs;
    struct results_request results;
    int64_t counts[SIDES];
    if (!runs_count_results(&call->query, &runs[BASE], &counts[BASE], err) ||
        !runs_count_results(&call->query, &runs[NEW], &counts[NEW], err))
        return false;
    if ((size_t)(counts[BASE] + counts[NEW]) < runs[BASE].count + runs[NEW].count)
        return call_flag(call, "case")
                   ? fail(err, "leave it out", "--case is for benchmark results, and these are profiles")
                   : report_diff(&call->query, request, out, err);
    if (request->by || request->sorts_by_total || request->sides.filters.count)
        return fail(err, "leave it out; --case and --metric choose among results",
                    "--%s is for profiles, and these are benchmark results",
                    request->by               ? "by"
                    : request->sorts_by_total ? "sort"
                                              : request->sides.filters.steps[0].name);
    return call_results_request(call, &results, err) &&
           report_results_diff(&call->query, runs, &results, request->sides.min_change, out, err);
}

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
        compare_either(call, &request, out, err);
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
        "mean is compared, and their spread measures the noise.\n"
        "Two files or runs of benchmark results are compared case by case: medians, their intervals, and "
        "Mann-Whitney's p. Where a term fits both profiles and results, --case chooses the results.",
    .examples = "profdb diff latest~1 latest\n"
                "profdb diff before.pb.gz after.pb.gz --fail\n"
                "profdb diff latest~1 latest --by line --repo .\n"
                "profdb diff old.txt new.txt\n"
                "profdb diff 1..5 6..10 --by path --focus parse",
    .options = {diff_options, case_options, change_options, SCOPE_OPTIONS},
    .report = compare,
};
