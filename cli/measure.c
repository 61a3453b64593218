#include "cli/measure.h"

const struct option change_options[] = {
    {"min-change", "P", "ignore changes below P% of the whole run (default: 0.5)"},
    {0},
};

const struct option window_options[] = {
    {"window", "N", "compare each run with the N before it; repetitions count as one (default: 10)"},
    {0},
};

const struct option benchmark_options[] = {
    BENCHMARK_OPTION,
    {0},
};

bool call_measure(struct call *call, struct measure *out, struct error *err)
{
    struct scope_spec spec;
    double percent = 100 * DEFAULT_MIN_CHANGE;
    if (!call_scope_spec(call, &(struct run_set){0}, &spec, err) ||
        !call_real(call, "min-change", 0, &percent, err))
        return false;
    *out = (struct measure){spec.metric, spec.unit, spec.filters, percent / 100};
    return true;
}

bool call_history_request(struct call *call, struct history_request *out, struct error *err)
{
    int64_t window = DEFAULT_WINDOW;
    *out = (struct history_request){call_option(call, "benchmark")};
    bool ok = call_measure(call, &out->measure, err) && call_limit(call, &out->limit, err) &&
              call_integer(call, "window", 1, &window, err);
    out->window = (size_t)(window < INT32_MAX ? window : INT32_MAX);
    return ok;
}
