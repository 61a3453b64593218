#include "cli/measure.h"

#include "query/series/settings.h"

#include <pwd.h>
#include <unistd.h>

const struct option change_options[] = {
    {"min-change", "P", "ignore changes below P% of the whole run (default: 0.5)"},
    {0},
};

const struct option series_options[] = {
    {"window", "N", "compare each run with the N before it; repetitions count as one (default: 10)"},
    {"baseline", "RUN", "compare with these earlier runs only, such as branch=main"},
    {"split-by", "KEY", "keep a series for each value of this tag, such as the kind of runner"},
    {"max-slowdown", "P",
     "take a whole run that is more than P% slower as a regression, even if the machine is the cause"},
    {"ignore", "FUNCTION",
     "report nothing about this function or case, or with a final * any that starts so; may be repeated"},
    {"metric", "NAME", "judge this metric; may be repeated (default: each that is some run's own choice)"},
    {"unit", "UNIT", "convert costs to another unit of time, or between words and bytes"},
    {0},
};

const struct option gate_options[] = {
    {"max-age", "AGE", "fail if a series' latest run is older than this, such as 36h or 2d"},
    {"must-see", "P", "fail if a series could not have shown a change of P% of the run"},
    {0},
};

const struct option benchmark_options[] = {
    BENCHMARK_OPTION,
    {0},
};

const struct option case_options[] = {
    {"case", "NAME", "a case of benchmark results, or NAME@PACKAGE, or with a final * all that start so"},
    {0},
};

const struct option author_options[] = {
    {"author", "NAME", "who is on record for it (default: the CI job's user, else $USER)"},
    {0},
};

bool call_sides_request(struct call *call, struct sides_request *out, struct error *err)
{
    struct scope_spec spec;
    double percent = DEFAULT_MIN_CHANGE_PERCENT;
    if (!call_scope_spec(call, &(struct run_set){0}, &spec, err) ||
        !call_real(call, "min-change", 0, &percent, err))
        return false;
    *out = (struct sides_request){
        .metric = spec.metric, .unit = spec.unit, .filters = spec.filters, .min_change = percent / 100};
    return true;
}

bool call_series_request(struct call *call, struct series_request *out, struct error *err)
{
    struct scope_spec spec;
    struct settings settings = {0};
    bool ok = call_scope_spec(call, &(struct run_set){0}, &spec, err);
    for (size_t i = 0; ok && i < call->options.count; i++) {
        const struct given_option *given = &call->options.items[i];
        struct span key = span_of(given->option->name);
        /* An unset variable must not switch a guard off in silence. */
        ok = !setting_exists(key) ||
             ((*given->value || fail(err, "give it a value, or leave it out; is a variable unset?",
                                     "--%s is empty", key.data)) &&
              settings_give(&settings, "--", key, span_of(given->value), err));
    }
    if (ok)
        *out = (struct series_request){call_option(call, "benchmark"),
                                       settings_json(&settings, &call->query.arena), spec.unit, spec.filters};
    settings_free(&settings);
    return ok && (out->options || fail_memory(err));
}

bool call_results_request(struct call *call, struct results_request *out, struct error *err)
{
    *out = (struct results_request){call_option(call, "benchmark"), call_option(call, "case"),
                                    call_option(call, "metric"), call_option(call, "unit")};
    return call_limit(call, &out->limit, err);
}

bool call_open_series(struct call *call, struct error *err)
{
    struct series_request request;
    return call_series_request(call, &request, err) && call_open(call, WAREHOUSE_READ, err) &&
           series_open(&call->query, &request, err);
}

const char *call_author(const struct call *call)
{
    static const char *const variables[] = {"GITHUB_ACTOR", "GITLAB_USER_LOGIN", "USER", "LOGNAME"};
    const char *author = call_option(call, "author");
    for (size_t i = 0; !span_of(author).size && i < COUNT_OF(variables); i++)
        author = getenv(variables[i]);
    const struct passwd *user = span_of(author).size ? NULL : getpwuid(getuid());
    return user ? user->pw_name : span_of(author).size ? author : NULL;
}
