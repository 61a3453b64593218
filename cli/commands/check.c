#include "cli/measure.h"

#include <math.h>
#include <time.h>

/* A number alone is days. */
static bool read_max_age(const struct call *call, struct check_request *request, struct error *err)
{
    static const struct {
        const char *letter, *word;
        double seconds;
    } units[] = {{"", "", 86400},     {"s", "second", 1},  {"m", "minute", 60},
                 {"h", "hour", 3600}, {"d", "day", 86400}, {"w", "week", 7 * 86400}};
    const char *age = call_option(call, "max-age");
    if (!age)
        return true;
    struct span text = span_trim(span_of(age)), number = span_head(text, strspn(text.data, "0123456789."));
    struct span unit = span_trim(span_tail(text, number.size));
    double count;
    if (unit.size > 2)
        span_chop(&unit, "s");
    for (size_t i = 0; span_real(number, &count) && i < COUNT_OF(units); i++) {
        if (span_is_caseless(unit, units[i].letter) || span_is_caseless(unit, units[i].word)) {
            request->max_age = (int64_t)fmin(fmax(count * units[i].seconds, 1), 1e15);
            request->now = time(NULL);
            return true;
        }
    }
    return fail(err, "write a number and a unit, such as 90m, 36h, 2d or 1w", "--max-age: '%s' is not an age",
                age);
}

static bool read_request(struct call *call, struct check_request *request, struct error *err)
{
    struct history_request shared;
    double slowdown = -100;
    if (!call_history_request(call, &shared, err) || !call_real(call, "max-slowdown", 0, &slowdown, err))
        return false;
    *request = (struct check_request){
        .benchmark = shared.benchmark,
        .baseline = call_option(call, "baseline"),
        .measure = shared.measure,
        .window = shared.window,
        .max_slowdown = slowdown / 100,
        .is_strict = call_flag(call, "strict"),
        .limit = shared.limit,
    };
    return call_real(call, "iterations", 0, &request->iterations, err) && read_max_age(call, request, err);
}

/* The files are read to the scratch warehouse, and the earlier runs stay where they are. */
static bool check_files(struct call *call, struct check_request *request, struct table *out,
                        struct error *err)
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
    if (!call_read_paths(call, call->arguments.items[0], DETAIL_FUNCTIONS, &request->runs, err) ||
        !sql_run(call->scratch, "UPDATE runs SET benchmark = :benchmark",
                 PARAMS({"benchmark", value_text(request->benchmark)}), err))
        return false;
    struct query files = {call->scratch};
    request->files = &files;
    bool ok = call_open(call, WAREHOUSE_READ, err) && report_check(&call->query, request, out, err);
    request->files = NULL;
    arena_free(&files.arena);
    return ok;
}

static bool check(struct call *call, struct table *out, struct error *err)
{
    const char *run = call->arguments.count ? call->arguments.items[0] : NULL;
    struct check_request request;
    if (!read_request(call, &request, err) || !call_open(call, WAREHOUSE_READ, err))
        return false;
    if (run && call_is_path(call, run))
        return check_files(call, &request, out, err);
    if (call_flag(call, "iterations"))
        return fail(err, "for a stored run, give it to 'profdb import'",
                    "--iterations is for a profile's own path");
    return (!run ||
            runs_select(&call->query, run, request.benchmark, SELECT_TO_COMBINE, &request.runs, err)) &&
           report_check(&call->query, &request, out, err);
}

static const struct option check_options[] = {
    {"baseline", "RUN", "compare with these earlier runs only, such as branch=main"},
    {"strict", NULL, "fail on an ongoing regression too"},
    {"max-slowdown", "P", "fail if the whole run is more than P% slower, even if the machine is the cause"},
    {"max-age", "AGE", "fail if a benchmark's latest run is older than this, such as 36h or 2d"},
    {"iterations", "N", "for a profile's own path: how much work it stands for"},
    {0},
};

const struct command check_command = {
    .name = "check",
    .arguments = "[RUN]",
    .summary = "judge the latest runs, and exit with 1 on a new regression",
    .details =
        "Compares RUN, or the latest run of each benchmark, with the runs before it. A regression is "
        "reported once, at the function whose own cost grew. After that it is 'ongoing', which fails only "
        "with --strict, until the cost returns or 'profdb accept' sets a new level.\n"
        "Runs of one commit within 12 hours are repetitions, and are judged together. A profile's own path "
        "is judged against the runs of --benchmark without being stored. With fewer than three earlier "
        "runs of a sampled or timed metric, check says so and exits with 0.",
    .examples = "profdb check\n"
                "profdb check --max-slowdown 30 --max-age 2d\n"
                "profdb check pr.pb.gz --benchmark server --baseline branch=main --format markdown",
    .options = {check_options, window_options, change_options, SCOPE_OPTIONS},
    .report = check,
};
