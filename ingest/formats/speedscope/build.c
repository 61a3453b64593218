/* Tells the builder of a speedscope document: a thread for each profile, and a metric for each kind
 * of unit. */
#include "ingest/formats/speedscope/document.h"
#include "ingest/formats/stack_table.h"

#include "schema/units.h"

#include <math.h>

/* What the profiles that are in a unit of time have in common. */
struct timing {
    struct metric_spec metric; /* in the finest of their units */
    int64_t unit_nanoseconds;
    double start; /* of the first event, in nanoseconds */
};

/* Its text ends in a NUL. */
static struct span unit_of(const struct speedscope_document *document,
                           const struct speedscope_profile *profile)
{
    struct span unit = interner_get(&document->texts, profile->unit);
    return unit_spelling(span_is_caseless(unit, "none") ? span_of("") : unit);
}

static struct value scaled(struct value weight, int64_t factor)
{
    int64_t whole;
    if (weight.type == VALUE_INTEGER && !__builtin_mul_overflow(weight.integer, factor, &whole))
        return value_integer(whole);
    return value_real(value_as_real(weight) * (double)factor);
}

static struct timing find_timing(const struct speedscope_document *document)
{
    struct timing timing = {{span_of("time")}, INT64_MAX, INFINITY};
    for (size_t i = 0; i < document->profiles.count; i++) {
        const struct speedscope_profile *profile = &document->profiles.items[i];
        struct span unit = unit_of(document, profile);
        int64_t nanoseconds = unit_nanoseconds(unit.data);
        if (nanoseconds && nanoseconds < timing.unit_nanoseconds) {
            timing.unit_nanoseconds = nanoseconds;
            timing.metric.unit = unit;
        }
        if (nanoseconds && profile->times.count) {
            timing.start = fmin(timing.start, profile->times.items[0] * (double)nanoseconds);
            timing.metric.kind = METRIC_TIMED;
        }
    }
    return timing;
}

/* Samplers write a frame for each line that runs. In evented files the line is the definition's. */
static bool fill_stacks(const struct speedscope_document *document, struct stack_table *stacks,
                        struct builder *out)
{
    struct map functions = {0}; /* by step */
    bool ok = array_extend(&stacks->rows, document->tree.nodes.count);
    for (size_t row = 1; ok && row < stacks->rows.count; row++) {
        const struct call_node *node = &document->tree.nodes.items[row];
        const struct speedscope_frame *frame = &document->frames.items[speedscope_step_frame(node->function)];
        bool is_event = speedscope_step_is_event(node->function);
        uint32_t function = map_get(&functions, node->function);
        if (!function) {
            function =
                builder_function(out, (struct function_spec){interner_get(&document->texts, frame->name),
                                                             interner_get(&document->texts, frame->file),
                                                             .line = is_event ? frame->line : 0});
            ok = function && map_put(&functions, node->function, function);
        }
        stacks->rows.items[row] = (struct stack_row){node->parent, {function, is_event ? 0 : frame->line}};
    }
    map_free(&functions);
    return ok;
}

static bool add_profile(const struct speedscope_document *document, const struct speedscope_profile *profile,
                        const struct timing *timing, struct stack_table *stacks, struct builder *out)
{
    struct span unit = unit_of(document, profile);
    int64_t nanoseconds = unit_nanoseconds(unit.data);
    struct metric_spec other = {span_is(unit, "count") ? span_of("samples") : unit, unit};
    uint32_t metric = builder_metric(out, nanoseconds ? timing->metric : other);
    uint32_t thread = builder_thread(out, interner_get(&document->texts, profile->name), span_of(""));
    for (size_t i = 0; i < profile->nodes.count; i++) {
        struct sample sample = {.thread = thread};
        struct value weight = profile->weights.items[i];
        if (value_as_real(weight) < 0)
            builder_skip(out, "samples with a negative weight");
        if (value_as_real(weight) <= 0)
            continue;
        if (!stack_table_get(stacks, profile->nodes.items[i], out, &sample.stack))
            return false;
        if (nanoseconds && profile->is_evented) {
            double time = profile->times.items[i] * (double)nanoseconds - timing->start;
            sample.has_time = time < 0x1p62;
            sample.time = sample.has_time ? llround(time) : 0;
        }
        builder_add(out, builder_sample(out, sample), metric,
                    nanoseconds ? scaled(weight, nanoseconds / timing->unit_nanoseconds) : weight);
    }
    return true;
}

bool speedscope_build(const struct speedscope_document *document, struct builder *out)
{
    struct stack_table stacks = {0};
    struct timing timing = find_timing(document);
    bool ok = fill_stacks(document, &stacks, out);
    builder_keep_order(out);
    if (document->exporter)
        builder_fact(out, "exporter", value_span(interner_get(&document->texts, document->exporter)));
    if (!document->profiles.count)
        builder_metric(out, (struct metric_spec){span_of("samples")});
    for (size_t i = 0; ok && i < document->profiles.count; i++)
        ok = add_profile(document, &document->profiles.items[i], &timing, &stacks, out);
    stack_table_free(&stacks);
    return ok;
}
