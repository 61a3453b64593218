/* Chrome's trace events: an array of them, bare or under "traceEvents". */
#include "ingest/reader.h"

#include "ingest/formats/trace/trace.h"
#include "schema/support/timestamp.h"

#include <math.h>

enum place {
    TEXTS = V8_PLACES,
    EVENTS = TEXTS + EVENT_TEXTS,
    EVENT,
    STRAY,
    TIME,
    DURATION,
    ARGS,
    AVERAGE,
    DATA,
    CPU_PROFILE,
    NODES,
    SAMPLES,
    SAMPLE,
    DELTAS,
    DELTA,
    BEGINNING,
    METADATA,
    START_TIME,
    HERMES_SAMPLES,
    HERMES_SAMPLE,
};

/* Anyone's program may write a trace, so outside a CPU profile no type is an error. */
static const struct json_rule rules[] = {
    {JSON_TOP, NULL, JSON_ANY, EVENT},
    {JSON_TOP, "traceEvents", JSON_ARRAY, EVENTS},
    {JSON_TOP, "beginningOfTime", JSON_ANY, BEGINNING},
    {JSON_TOP, "metadata", JSON_ANY, METADATA},
    {JSON_TOP, "samples", JSON_ANY, HERMES_SAMPLES},
    {HERMES_SAMPLES, NULL, JSON_ANY, HERMES_SAMPLE},
    {METADATA, "startTime", JSON_ANY, START_TIME},
    {EVENTS, NULL, JSON_ANY, EVENT},
    {EVENT, NULL, JSON_ANY, STRAY},
    {EVENT, "ph", JSON_ANY, TEXTS + TEXT_PH},
    {EVENT, "ts", JSON_ANY, TIME},
    {EVENT, "pid", JSON_ANY, TEXTS + TEXT_PID},
    {EVENT, "tid", JSON_ANY, TEXTS + TEXT_TID},
    {EVENT, "cat", JSON_ANY, TEXTS + TEXT_CAT},
    {EVENT, "dur", JSON_ANY, DURATION},
    {EVENT, "name", JSON_ANY, TEXTS + TEXT_NAME},
    {EVENT, "args", JSON_ANY, ARGS},
    {EVENT, "id", JSON_ANY, TEXTS + TEXT_ID},
    {ARGS, "name", JSON_ANY, TEXTS + TEXT_ARG_NAME},
    {ARGS, "detail", JSON_ANY, TEXTS + TEXT_DETAIL},
    {ARGS, "path", JSON_ANY, TEXTS + TEXT_PATH},
    {ARGS, "avg ms", JSON_ANY, AVERAGE},
    {ARGS, "data", JSON_ANY, DATA},
    {DATA, "cpuProfile", JSON_ANY, CPU_PROFILE},
    {DATA, "timeDeltas", JSON_ANY, DELTAS},
    {CPU_PROFILE, "nodes", JSON_ARRAY, NODES},
    {CPU_PROFILE, "samples", JSON_ARRAY, SAMPLES},
    {CPU_PROFILE, "timeDeltas", JSON_ARRAY, DELTAS},
    {NODES, NULL, JSON_OBJECT, V8_NODE},
    {SAMPLES, NULL, JSON_INTEGER, SAMPLE},
    {DELTAS, NULL, JSON_NUMBER, DELTA},
    V8_CPU_NODE_RULES,
};

struct parser {
    struct trace trace;
    bool has_begun;  /* an element, or the array under "traceEvents" */
    bool is_wrapped; /* in an object */
    bool is_stray;   /* The element is an array. */
    bool has_hermes_samples;
};

/* The key may lie beyond the head, after source maps or the like. Then this is the last reader to try. */
static int trace_bid(struct span head)
{
    if (json_has(head, "traceEvents") || json_has(head, "*.ph"))
        return BID_CERTAIN;
    if (json_has(head, "metadata.source") && span_contains(head, "\"DevTools\""))
        return BID_LIKELY;
    return head.size > INPUT_BLOCK_BYTES / 2 && span_starts(span_trim_left(head), "{") ? BID_NONE + 1
                                                                                       : BID_NONE;
}

/* Microseconds since 1970 have too many digits to be multiplied as a double. */
static bool to_nanoseconds(struct value microseconds, int64_t *out)
{
    if (microseconds.type == VALUE_TEXT &&
        !value_parse_number(span_trim(value_as_span(microseconds)), &microseconds))
        return false;
    const int64_t most = SLICE_LATEST / 1000;
    double real = value_as_real(microseconds), whole = floor(real);
    if (!(fabs(real) < (double)most))
        return false;
    *out = (int64_t)whole * 1000 + (real == whole ? 0 : llround((real - whole) * 1000));
    return true;
}

static bool take_text(struct event *e, int which, struct value value)
{
    struct buffer *text = &e->texts[which];
    text->size = 0;
    if (value.type == VALUE_TEXT)
        buffer_add(text, value_as_span(value));
    else if (which != TEXT_DETAIL && which != TEXT_PATH)
        value_write_number(text, value);
    return !text->failed;
}

static void skip_element(struct parser *p)
{
    builder_skip(p->trace.out, "elements that are not events");
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct parser *p = context;
    struct event *e = &p->trace.event;
    struct timestamp start;
    struct error unused;
    if (place >= TEXTS && place < EVENTS)
        return take_text(e, place - TEXTS, value) || fail_memory(err);
    switch (place) {
    case TIME:
        e->has_time = to_nanoseconds(value, &e->time);
        return true;
    case DURATION:
        if (!to_nanoseconds(value, &e->duration))
            e->duration = value_as_real(value) > 0 ? INT64_MAX : -1;
        return true;
    case AVERAGE:
        e->has_average = true;
        return true;
    case SAMPLE:
        return array_add(&p->trace.samples, value.integer) || fail_memory(err);
    case DELTA:
        return array_add(&p->trace.deltas, value_as_real(value)) || fail_memory(err);
    case EVENT:
        skip_element(p);
        return true;
    case STRAY:
        p->is_stray = true;
        return true;
    case BEGINNING:
        if (value_as_integer(value) > 0)
            builder_taken_at(p->trace.out, value.integer / 1000000);
        return true;
    case START_TIME:
        if (value.type == VALUE_TEXT &&
            timestamp_parse(value_as_span(value), DATE_ORDER_UNKNOWN, &start, &unused))
            builder_taken_at(p->trace.out, start.seconds);
        return true;
    default:
        return v8_tree_take(&e->nodes, place, value, err);
    }
}

static bool begin(void *context, int place, struct error *err)
{
    struct parser *p = context;
    p->has_begun |= place == EVENTS || place == EVENT;
    p->is_wrapped |= place == EVENTS;
    p->is_stray |= place == STRAY;
    p->has_hermes_samples |= place == HERMES_SAMPLE;
    return place >= V8_PLACES || v8_tree_begin(&p->trace.event.nodes, place, err);
}

static bool end(void *context, int place, struct error *err)
{
    struct parser *p = context;
    if (place != EVENT)
        return v8_tree_end(&p->trace.event.nodes, place, err);
    if (p->is_stray)
        skip_element(p);
    p->is_stray = false;
    return trace_add_event(&p->trace, err);
}

/* A bare array needs no end, so that a tracer can be killed between two events. */
static bool may_stop(void *context, size_t depth)
{
    struct parser *p = context;
    if (p->has_begun && (p->is_wrapped || depth != 1))
        builder_skip(p->trace.out, "ends of traces that are cut off");
    return p->has_begun;
}

static bool add_up(struct parser *p, struct error *err)
{
    bool has_costs;
    if (!p->has_begun)
        return fail(err, "'profdb help formats' lists the formats",
                    "this is not a profile in a known format: it is JSON without trace events");
    if (!trace_finish(&p->trace, &has_costs, err))
        return false;
    if (!has_costs && p->has_hermes_samples)
        return fail(err, "convert it with hermes-profile-transformer, or open it in speedscope and export it",
                    "the trace has no durations, and its \"samples\" and \"stackFrames\" are not read");
    if (p->has_hermes_samples)
        builder_warn(p->trace.out, "traces whose \"samples\" and \"stackFrames\" are not read");
    return has_costs || builder_failed(p->trace.out) ||
           fail(err, "record events of the phases X, or B and E, or a CPU profile",
                "the trace has no durations");
}

static bool trace_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules,
                                                COUNT_OF(rules),
                                                "record the trace again, or mend the file there",
                                                begin,
                                                end,
                                                take,
                                                .may_stop = may_stop,
                                                .keys_may_repeat = true};
    struct parser p = {{out, {.duration = -1, .nodes.out = out}}};
    bool ok = json_read(in, &grammar, &p, err);
    if (ok && !(ok = add_up(&p, err)))
        error_locate(err, input_where(in));
    trace_free(&p.trace);
    return ok;
}

const struct reader trace_events_reader = {.name = "trace-events", .bid = trace_bid, .read = trace_read};
