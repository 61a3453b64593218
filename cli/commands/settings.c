#include "query/series/settings.h"
#include "cli/measure.h"

static bool change(struct call *call, struct error *err)
{
    struct settings settings = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < call->arguments.count; i++) {
        struct span key, value;
        ok = (span_split(span_of(call->arguments.items[i]), "=", &key, &value) ||
              fail(err, "write KEY=VALUE, such as min-change=2; KEY= removes one", "'%s' is not a setting",
                   call->arguments.items[i])) &&
             settings_give(&settings, "", span_trim(key), value, err);
    }
    ok = ok && call_open(call, WAREHOUSE_WRITE, err) &&
         warehouse_end(call->warehouse,
                       warehouse_begin(call->warehouse, err) &&
                           settings_store(&call->query, &settings, call_option(call, "benchmark"),
                                          call_author(call), err),
                       err);
    settings_free(&settings);
    return ok;
}

static bool show_settings(struct call *call, struct table *out, struct error *err)
{
    int64_t limit;
    return call_limit(call, &limit, err) &&
           (!call->arguments.count || call->query.script || change(call, err)) &&
           call_open(call, WAREHOUSE_READ, err) &&
           report_settings(&call->query, call_option(call, "benchmark"), limit, out, err);
}

static const struct option options[] = {
    {"benchmark", "B", "the benchmark whose settings these are (default: all)"},
    {0},
};

const struct command settings_command = {
    .name = "settings",
    .arguments = "[KEY=VALUE...]",
    .summary = "show or change what benchmarks are judged by",
    .details = "So that 'check', 'findings', 'report' and 'serve' agree without any options. The keys are "
               "the options of 'profdb check': min-change, window, baseline, split-by, max-slowdown, ignore, "
               "metric, max-age and must-see. Repeat ignore or metric for a list. With retired=yes, a "
               "benchmark is judged only when it is named.\n"
               "An empty value removes a setting. An option goes before a benchmark's setting, and that "
               "before one for all.",
    .examples = "profdb settings max-age=2d baseline=branch=main\n"
                "profdb settings --benchmark server min-change=2 ignore=runtime.futex 'ignore=runtime.gc*'\n"
                "profdb settings --benchmark old-parser retired=yes",
    .options = {options, author_options},
    .report = show_settings,
};
