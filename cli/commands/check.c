#include "cli/gate/details.h"
#include "cli/import/joined.h"

#include <time.h>

/* The files are read to the scratch warehouse, and the earlier runs stay where they are. */
static bool read_files(struct call *call, struct series_request *request, struct error *err)
{
    struct value names[2];
    if (!request->benchmark) {
        if (!sql_row(call->warehouse, "SELECT min(benchmark), max(benchmark) FROM runs", NULL,
                     &call->query.arena, names, 2, err))
            return false;
        if (!names[0].text || !span_equal(value_as_span(names[0]), value_as_span(names[1])))
            return fail(err, "add --benchmark B; 'profdb runs' shows the benchmarks",
                        "which benchmark's runs should %s be judged against?", call->arguments.items[0]);
        request->benchmark = names[0].text;
    }
    return call_read_paths(call, call->arguments.items[0], DETAIL_FUNCTIONS, &request->judged, err) &&
           sql_run(call->scratch, "UPDATE runs SET benchmark = :benchmark",
                   PARAMS({"benchmark", value_text(request->benchmark)}), err) &&
           call_open(call, WAREHOUSE_READ, err);
}

static const char *option_for_paths(const struct call *call)
{
    static const char *const names[] = {"iterations", "tag", "results", "case"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (call_flag(call, names[i]))
            return names[i];
    return NULL;
}

static bool check(struct call *call, struct table *out, struct error *err)
{
    const char *run = call->arguments.count ? call->arguments.items[0] : NULL;
    struct series_request series;
    struct check_request request = {time(NULL), call_flag(call, "strict")};
    struct query files = {0};
    if (!call_series_request(call, &series, err) || !call_limit(call, &request.limit, err) ||
        !call_open(call, WAREHOUSE_READ, err))
        return false;
    struct gate_details details = {call, out};
    bool ok = true;
    if (run && call_is_path(call, run)) {
        details.path = run;
        ok = read_files(call, &series, err);
        files.db = call->scratch;
        series.files = request.files = &files;
    } else if (option_for_paths(call)) {
        return fail(err, "for a stored run, give it to 'profdb import'", "--%s is for a profile's own path",
                    option_for_paths(call));
    } else if (run) {
        ok = runs_select(&call->query, run, series.benchmark, SELECT_TO_JUDGE, &series.judged, err);
    }
    series.skips_retired = true;
    if (ok)
        details_start(&details, &series);
    ok = ok && series_open(&call->query, &series, err) && report_check(&call->query, &request, out, err) &&
         details_add(&details, err);
    details_free(&details);
    arena_free(&files.arena);
    return ok;
}

static const struct option check_options[] = {
    {"strict", NULL, "fail on an ongoing regression too, and on a case that failed or vanished"},
    {"repo", "DIR",
     "name each regression's suspects from this clone; a profile's own path is judged against the runs that "
     "its checkout descends from"},
    {"iterations", "N", "for a profile's own path: how much work it stands for"},
    {"tag", "KEY=VALUE", "for a profile's own path: its tag, which --split-by needs"},
    {0},
};

const struct command check_command = {
    .name = "check",
    .arguments = "[RUN]",
    .summary = "judge the latest runs, and exit with 1 on a new regression",
    .details =
        "Compares RUN, or the last night of every series, with the nights before it. A series is a benchmark "
        "and a metric. A regression raises one alarm, at the function whose own cost grew. After that it is "
        "'ongoing', which fails only with --strict, until the cost returns or 'profdb triage' settles it.\n"
        "Runs of one commit within 12 hours are repetitions, and are judged together. A profile's own path "
        "is judged against the runs of --benchmark without being stored. With fewer than three earlier runs "
        "of a sampled or timed metric, check says so, and exits with 0 unless there is --must-see.",
    .examples = "profdb check\n"
                "profdb check --max-slowdown 30 --max-age 2d --must-see 5\n"
                "profdb check --repo . --format github\n"
                "profdb check pr.pb.gz --benchmark server --baseline branch=main --repo . --format markdown",
    .options = {check_options, join_options, gate_options, run_options, SERIES_OPTIONS},
    .report = check,
    .is_gate = true,
};
