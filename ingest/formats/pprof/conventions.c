#include "ingest/formats/pprof/conventions.h"

static bool is_time_unit(struct span unit)
{
    return span_ends(unit, "seconds");
}

void pprof_describe_sampling(struct metric_spec *spec, struct span period_unit, int64_t period)
{
    if (span_is(spec->name, "samples") || span_is(spec->name, "sample") || span_is(spec->name, "cpu"))
        spec->kind = METRIC_SAMPLED;
    else if (is_time_unit(spec->unit))
        spec->kind = is_time_unit(period_unit) ? METRIC_SAMPLED : METRIC_TIMED;
    else
        spec->kind = period > 1 ? METRIC_SAMPLED : METRIC_COUNTED;
    spec->is_memory = span_is(period_unit, "bytes") || span_ends(spec->name, "_objects");
    if (period > 1 && span_is(period_unit, "bytes") && span_is(spec->unit, "bytes"))
        spec->period = value_integer(period);
}

struct span pprof_name_after(struct span module, struct buffer *text)
{
    text->size = 0;
    buffer_add_char(text, '[');
    buffer_add(text, span_base_name(module));
    buffer_add_char(text, ']');
    return module.size ? buffer_span(text) : span_of("<unknown>");
}
