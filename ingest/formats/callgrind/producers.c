/* Which program wrote a callgrind file, and what its events measure. */
#include "ingest/formats/callgrind/dump.h"

#include "schema/units.h"

enum producer producer_named(struct span creator)
{
    return span_starts(creator, "callgrind-") ? PRODUCER_CALLGRIND
           : span_starts(creator, "xdebug")   ? PRODUCER_XDEBUG
           : span_starts(creator, "yappi")    ? PRODUCER_YAPPI
                                              : PRODUCER_OTHER;
}

/* What stands in the parentheses that end a text, as in "cpu(ms)". */
static bool split_unit(struct span text, struct span *unit)
{
    struct span before;
    return span_chop(&text, ")") && span_split_last(text, "(", &before, unit);
}

enum producer producer_of_event(struct span event, bool has_command)
{
    struct span unit;
    if (has_command)
        return span_is(event, "Ir") ? PRODUCER_CACHEGRIND : PRODUCER_OTHER;
    return span_is(event, "ns")                                            ? PRODUCER_PYPROF2CALLTREE
           : span_is(event, "Hits")                                        ? PRODUCER_GPERFTOOLS
           : span_is(event, "wall_time") || span_is(event, "process_time") ? PRODUCER_RUBY_PROF
           : split_unit(event, &unit)                                      ? PRODUCER_GO_PPROF
                                                                           : PRODUCER_OTHER;
}

static bool is_time(struct span unit)
{
    char text[16] = "";
    unit = unit_spelling(unit);
    if (unit.size < sizeof text)
        memcpy(text, unit.data, unit.size);
    return unit_nanoseconds(text) != 0;
}

/* The events whose unit is stated nowhere in the file. */
static const char *customary_unit(struct span name, enum producer producer)
{
    static const struct {
        enum producer producer;
        const char *name, *unit;
    } known[] = {
        {PRODUCER_XDEBUG, "Time", "microseconds"},
        {PRODUCER_XDEBUG, "Memory", "bytes"},
        {PRODUCER_YAPPI, "Ticks", "microseconds"},
        {PRODUCER_OTHER, "Ticks", "milliseconds"},
        {PRODUCER_PYPROF2CALLTREE, "ns", "nanoseconds"},
        {PRODUCER_RUBY_PROF, "wall_time", "microseconds"},
        {PRODUCER_RUBY_PROF, "process_time", "microseconds"},
        {PRODUCER_OTHER, "memory", "bytes"},
        {PRODUCER_CALLGRIND, "sysTime", "milliseconds"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].producer == producer && span_is(name, known[i].name))
            return known[i].unit;
    return NULL;
}

/* A label is free text, such as "Nanoseconds" or "sysTime (elapsed ns)". Only a last word that is a unit
 * counts. */
static struct span labelled_unit(struct span label)
{
    struct span before;
    split_unit(label, &label);
    span_split_last(label, " ", &before, &label);
    return span_is_caseless(label, "bytes") || span_is(label, "words") || is_time(label) ? label
                                                                                         : span_of("");
}

struct metric_spec event_metric(struct span name, struct span label, enum producer producer)
{
    struct span unit = labelled_unit(label);
    if (!unit.size && !split_unit(name, &unit))
        unit = span_of(customary_unit(name, producer));
    bool is_sampled =
        producer == PRODUCER_GO_PPROF || producer == PRODUCER_GPERFTOOLS || span_is(name, "samples");
    return (struct metric_spec){name, unit,
                                is_sampled      ? METRIC_SAMPLED
                                : is_time(unit) ? METRIC_TIMED
                                                : METRIC_COUNTED};
}
