#include "ingest/formats/jfr/events.h"

#include "ingest/formats/jfr/java.h"
#include "schema/support/limits.h"

#include <math.h>

enum { ALLOCATION_SAMPLE = 4, NEW_TLAB, OUTSIDE_TLAB };

/* The first that a recording has gives its default metric. */
static const struct event_kind {
    const char *event, *metric, *unit;
    enum jfr_name value, otherwise; /* With no value an event counts 1. Times are in ticks. */
    enum metric_kind measured;
} kinds[JFR_EVENT_KINDS] = {
    {JAVA_SAMPLE_EVENT, "samples", "count"},
    {"jdk.CPUTimeSample", "cpu", "nanoseconds", JFR_SAMPLING_PERIOD},
    {"profiler.WallClockSample", "wall_samples", "count", JFR_SAMPLES},
    {"jdk.NativeMethodSample", "native_samples", "count"},
    [ALLOCATION_SAMPLE] = {"jdk.ObjectAllocationSample", "alloc_space", "bytes", JFR_WEIGHT},
    [NEW_TLAB] = {"jdk.ObjectAllocationInNewTLAB", "alloc_space", "bytes", JFR_TLAB_SIZE,
                  JFR_ALLOCATION_SIZE},
    [OUTSIDE_TLAB] = {"jdk.ObjectAllocationOutsideTLAB", "alloc_space", "bytes", JFR_ALLOCATION_SIZE},
    {"jdk.JavaMonitorEnter", "lock_time", "nanoseconds", JFR_DURATION, .measured = METRIC_TIMED},
    {"jdk.ThreadPark", "park_time", "nanoseconds", JFR_DURATION, .measured = METRIC_TIMED},
};

/* ---- Constants ---- */

/* A damaged file may use one constant as several things, whose handles must not be mixed up. */
enum meaning { AS_FUNCTION = 1, AS_STACK, AS_THREAD, AS_STATE };

typedef struct jfr_constant interpreter(struct jfr_events *e, struct jfr_chunk *c,
                                        const struct jfr_object *object);

static struct jfr_constant interpret(struct jfr_events *e, struct jfr_chunk *c, struct jfr_member member,
                                     enum meaning meaning, interpreter *work_out)
{
    struct jfr_value value = jfr_follow(c, member);
    if (value.constant && value.constant->known_as == meaning)
        return *value.constant;
    struct jfr_object object;
    const char *at = value.bytes.data;
    jfr_object(c, value.type, &value.bytes, &object);
    struct jfr_constant made = work_out(e, c, &object);
    if (value.constant)
        *value.constant = (struct jfr_constant){at, made.handle, (uint8_t)meaning, made.is_truncated};
    return made;
}

static struct jfr_constant as_function(struct jfr_events *e, struct jfr_chunk *c,
                                       const struct jfr_object *method)
{
    struct jfr_value type = jfr_follow(c, method->members[JFR_TYPE]);
    struct jfr_object class;
    struct buffer *name = &e->texts[2];
    jfr_object(c, type.type, &type.bytes, &class);
    uint64_t overload = hash_bytes(jfr_text(c, method->members[JFR_DESCRIPTOR], name));
    name->size = 0;
    java_add_name(name, jfr_text(c, class.members[JFR_NAME], &e->texts[0]),
                  jfr_text(c, method->members[JFR_NAME], &e->texts[1]));
    if (name->failed)
        jfr_out_of_memory(c);
    return (struct jfr_constant){
        .handle = builder_function(e->out, (struct function_spec){buffer_span(name), .distinct = overload})};
}

static struct jfr_constant as_stack(struct jfr_events *e, struct jfr_chunk *c, const struct jfr_object *trace)
{
    struct span rest;
    size_t count = jfr_array(c, trace->members[JFR_FRAMES], &rest);
    count = count > LIMIT_STACK_DEPTH ? LIMIT_STACK_DEPTH + 1 : count; /* The builder names the limit. */
    if (!array_reserve(&e->frames, count))
        return (struct jfr_constant){.handle = jfr_out_of_memory(c)};
    for (size_t level = count; level-- > 0;) { /* The file has the leaf first. */
        const struct jfr_field *frames = trace->members[JFR_FRAMES].field;
        struct jfr_value value = jfr_item(c, frames, &rest);
        struct jfr_object frame;
        jfr_object(c, value.type, frames->is_pooled ? &value.bytes : &rest, &frame);
        e->frames.items[level] =
            (struct frame){interpret(e, c, frame.members[JFR_METHOD], AS_FUNCTION, as_function).handle,
                           frame_line(jfr_integer(c, frame.members[JFR_LINE_NUMBER]))};
    }
    return (struct jfr_constant){.handle = builder_stack(e->out, e->frames.items, count),
                                 .is_truncated = jfr_integer(c, trace->members[JFR_TRUNCATED])};
}

static struct jfr_constant as_thread(struct jfr_events *e, struct jfr_chunk *c,
                                     const struct jfr_object *thread)
{
    return (struct jfr_constant){
        .handle = java_thread(e->out, jfr_text(c, thread->members[JFR_JAVA_NAME], &e->texts[0]),
                              jfr_text(c, thread->members[JFR_OS_NAME], &e->texts[1]),
                              jfr_integer(c, thread->members[JFR_JAVA_THREAD_ID]))};
}

static struct jfr_constant as_labels(struct jfr_events *e, struct jfr_chunk *c,
                                     const struct jfr_object *state)
{
    struct span name = jfr_text(c, state->members[JFR_NAME], &e->texts[0]);
    return (struct jfr_constant){
        .handle = builder_labels(e->out, &(struct label){span_of("state"), value_span(name)}, name.size > 0)};
}

/* ---- Events ---- */

/* In doubles, as the JDK does it. */
static bool to_nanoseconds(const struct jfr_clock *clock, int64_t ticks, int64_t *out)
{
    double nanoseconds = (double)ticks / clock->ticks_per_nanosecond;
    bool fits = nanoseconds >= -0x1p63 && nanoseconds < 0x1p63;
    *out = fits ? (int64_t)nanoseconds : 0;
    return fits;
}

/* 0 if it is out of range. */
static int64_t time_of(const struct jfr_clock *clock, int64_t ticks)
{
    int64_t time;
    return !__builtin_sub_overflow(ticks, clock->start_ticks, &ticks) &&
                   to_nanoseconds(clock, ticks, &time) &&
                   !__builtin_add_overflow(time, clock->start, &time) && time > 0
               ? time
               : 0;
}

/* JFR_EVENT_KINDS for an event that is in no figure. */
static int kind_of(struct jfr_type *type)
{
    if (type && !type->use)
        for (type->use = 1; type->use <= JFR_EVENT_KINDS && !span_is(type->name, kinds[type->use - 1].event);)
            type->use++;
    return type ? type->use - 1 : JFR_EVENT_KINDS;
}

static int64_t value_of(struct jfr_chunk *c, const struct jfr_clock *clock, const struct event_kind *kind,
                        const struct jfr_object *event)
{
    int64_t value = kind->value ? jfr_integer(c, event->members[kind->value]) : 1;
    value = value ? value : jfr_integer(c, event->members[kind->otherwise]);
    if ((kind->value == JFR_SAMPLING_PERIOD || kind->value == JFR_DURATION) &&
        !to_nanoseconds(clock, value, &value))
        jfr_fail(c, event->members[kind->value].at, "a duration does not fit in 64 bits");
    return value;
}

void jfr_add_event(struct jfr_events *e, struct jfr_chunk *c, const struct jfr_clock *clock, uint64_t type_id,
                   struct span record)
{
    struct jfr_type *type = jfr_type_of(c, type_id);
    int kind = kind_of(type);
    if (kind == JFR_EVENT_KINDS) {
        e->others++;
        return;
    }
    struct jfr_object event;
    jfr_object(c, type, &record, &event);
    const struct jfr_member *members = event.members;
    struct jfr_constant stack = interpret(e, c, members[JFR_STACK_TRACE], AS_STACK, as_stack);
    enum jfr_name thread =
        jfr_follow(c, members[JFR_SAMPLED_THREAD]).type ? JFR_SAMPLED_THREAD : JFR_EVENT_THREAD;
    struct timed_event made = {(uint32_t)kind, stack.handle,
                               interpret(e, c, members[thread], AS_THREAD, as_thread).handle};
    if (members[JFR_STATE].field)
        made.labels = interpret(e, c, members[JFR_STATE], AS_STATE, as_labels).handle;
    if (members[JFR_START_TIME].field)
        made.time = time_of(clock, jfr_integer(c, members[JFR_START_TIME]));
    made.value = value_of(c, clock, &kinds[kind], &event);
    e->tallies[kind].count++;
    e->tallies[kind].truncated += stack.is_truncated;
    e->tallies[kind].sum += (double)made.value;
    if (!timeline_add(&e->timeline, made))
        jfr_out_of_memory(c);
}

/* ---- Adding up ---- */

/* The JDK's samples of allocation estimate the same bytes as its events of TLABs, and are the better. */
static void choose_allocations(struct jfr_events *e)
{
    for (int kind = NEW_TLAB; kind <= OUTSIDE_TLAB && e->tallies[ALLOCATION_SAMPLE].count; kind++) {
        e->others += e->tallies[kind].count;
        e->tallies[kind] = (struct jfr_tally){0};
    }
}

/* Where a sample may be several events, the builder cannot work out what one of them is worth. */
static uint32_t add_metric(const struct jfr_events *e, int kind)
{
    const struct event_kind *k = &kinds[kind];
    struct metric_spec spec = {span_of(k->metric), span_of(k->unit), k->measured};
    if (span_is(spec.unit, "count"))
        spec.period = value_integer(1);
    else if (e->timeline.shift && spec.kind == METRIC_SAMPLED && e->tallies[kind].sum > 0)
        spec.period = value_real(e->tallies[kind].sum / (double)e->tallies[kind].count);
    return builder_metric(e->out, spec);
}

/* The kind with the fewest events among those that have a metric, or -1. */
static int rarest_kind(const struct jfr_events *e, const uint32_t *metrics)
{
    int rarest = -1;
    for (int kind = 0; kind < JFR_EVENT_KINDS; kind++)
        if (metrics[kind] && (rarest < 0 || e->tallies[kind].count < e->tallies[rarest].count))
            rarest = kind;
    return rarest;
}

/* A metric takes memory for every sample up to its last, so the rare ones go first. */
static void add_samples(struct jfr_events *e, uint32_t *metrics)
{
    const struct timed_event *events = e->timeline.events.items;
    int64_t start = INT64_MAX;
    builder_keep_order(e->out);
    for (int kind; (kind = rarest_kind(e, metrics)) >= 0; metrics[kind] = 0) {
        for (const struct timed_event *event = events; event < events + e->timeline.events.count; event++) {
            if (event->kind != (uint32_t)kind)
                continue;
            struct sample sample = {event->stack, event->thread, event->labels, .has_time = event->time != 0,
                                    .time = event->time};
            builder_add(e->out, builder_sample(e->out, sample), metrics[kind], value_integer(event->value));
            start = event->time && event->time < start ? event->time : start;
        }
    }
    if (start < INT64_MAX)
        builder_times_count_from(e->out, start);
}

void jfr_events_finish(struct jfr_events *e)
{
    uint32_t metrics[JFR_EVENT_KINDS] = {0};
    choose_allocations(e);
    timeline_finish(&e->timeline);
    for (int kind = 0; kind < JFR_EVENT_KINDS; kind++) {
        metrics[kind] = e->tallies[kind].count ? add_metric(e, kind) : 0;
        for (int64_t i = 0; i < e->tallies[kind].truncated; i++)
            builder_warn(e->out, JAVA_TRUNCATED);
    }
    add_samples(e, metrics);
    if (!e->timeline.events.count) {
        add_metric(e, 0);
        builder_warn(e->out, JAVA_NO_EVENTS);
    }
    if (e->timeline.shift) {
        builder_warn(e->out, "recordings with so many events that equal ones close in time are one sample");
        builder_fact(e->out, "time_resolution_seconds", value_real(ldexp(1e-9, e->timeline.shift)));
    }
    if (e->others)
        builder_fact(e->out, "other_events", value_integer(e->others));
}

void jfr_events_free(struct jfr_events *e)
{
    free(e->frames.items);
    free(e->timeline.events.items);
    for (size_t i = 0; i < COUNT_OF(e->texts); i++)
        buffer_free(&e->texts[i]);
}
