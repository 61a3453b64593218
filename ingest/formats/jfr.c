/* Java Flight Recorder's execution samples, as `jfr print --json` writes them. */
#include "ingest/input/json.h"
#include "ingest/reader.h"

#include "schema/support/array.h"
#include "schema/support/interner.h"
#include "schema/support/timestamp.h"

#include <inttypes.h>
#include <stdio.h>

static const char hint[] =
    "write it with: jfr print --json --events jdk.ExecutionSample --stack-depth 2048 FILE.jfr";

/* The places before TEXTS_END hold texts, which are kept until their frame or event ends. */
enum place {
    CLASS_NAME = JSON_TOP + 1,
    METHOD_NAME,
    DESCRIPTOR,
    EVENT_TYPE,
    START_TIME,
    JAVA_NAME,
    OS_NAME,
    TEXTS_END,
    RECORDING = TEXTS_END,
    EVENTS,
    EVENT,
    VALUES,
    THREAD,
    THREAD_ID,
    TRACE,
    TRUNCATED,
    FRAMES,
    FRAME,
    LINE,
    METHOD,
    CLASS,
};

static const struct json_rule rules[] = {
    {JSON_TOP, "recording", JSON_OBJECT, RECORDING},
    {RECORDING, "events", JSON_ARRAY, EVENTS},
    {EVENTS, NULL, JSON_OBJECT, EVENT},
    {EVENT, "type", JSON_TEXT, EVENT_TYPE},
    {EVENT, "values", JSON_OBJECT, VALUES},
    {VALUES, "startTime", JSON_TEXT, START_TIME},
    {VALUES, "sampledThread", JSON_OBJECT, THREAD},
    {VALUES, "stackTrace", JSON_OBJECT, TRACE},
    {THREAD, "javaName", JSON_TEXT, JAVA_NAME},
    {THREAD, "osName", JSON_TEXT, OS_NAME},
    {THREAD, "javaThreadId", JSON_INTEGER, THREAD_ID},
    {TRACE, "truncated", JSON_BOOLEAN, TRUNCATED},
    {TRACE, "frames", JSON_ARRAY, FRAMES},
    {FRAMES, NULL, JSON_OBJECT | JSON_NULL, FRAME},
    {FRAME, "lineNumber", JSON_INTEGER, LINE},
    {FRAME, "method", JSON_OBJECT, METHOD},
    {METHOD, "type", JSON_OBJECT, CLASS},
    {METHOD, "name", JSON_TEXT, METHOD_NAME},
    {METHOD, "descriptor", JSON_TEXT, DESCRIPTOR},
    {CLASS, "name", JSON_TEXT, CLASS_NAME},
};

/* A frame of an event that may yet turn out to be of another type. Its name is in `names`. */
struct java_frame {
    size_t name_start, name_size;
    uint64_t overload;
    uint32_t line;
};

/* The file is not in time order, so only its end tells when the run began. */
struct java_sample {
    struct timestamp time;
    uint32_t stack, thread;
};

struct jfr {
    struct builder *out;
    struct buffer texts[TEXTS_END], names;
    ARRAY(struct java_frame) event_frames;
    uint32_t line;
    int64_t thread_id;
    bool is_truncated;

    ARRAY(struct frame) frames;
    struct interner thread_keys;
    ARRAY(uint32_t) threads; /* by number in thread_keys, less 1 */
    ARRAY(struct java_sample) samples;
    struct timestamp start;
    size_t deepest, other_events;
    bool has_events;
};

static int jfr_bid(struct span head)
{
    return json_has(head, "recording.events") ? BID_CERTAIN : BID_NONE;
}

static struct span text_at(const struct jfr *j, int place)
{
    return buffer_span(&j->texts[place]);
}

static bool is_sample(const struct jfr *j)
{
    return span_is(text_at(j, EVENT_TYPE), "jdk.ExecutionSample");
}

/* Other events may use the same keys for other things. */
static bool ignores(const void *context, int place)
{
    return place == VALUES && text_at(context, EVENT_TYPE).size && !is_sample(context);
}

static bool begin(void *context, int place, struct error *err)
{
    struct jfr *j = context;
    (void)err;
    j->has_events |= place == EVENTS;
    if (place == EVENT) {
        for (int text = 0; text < TEXTS_END; text++)
            j->texts[text].size = 0;
        j->names.size = j->event_frames.count = 0;
        j->thread_id = 0;
        j->is_truncated = false;
    }
    return true;
}

static bool end_frame(struct jfr *j)
{
    struct java_frame frame = {j->names.size, 0, hash_bytes(text_at(j, DESCRIPTOR)), j->line};
    struct span class = text_at(j, CLASS_NAME), method = text_at(j, METHOD_NAME);
    for (struct span part; method.size && span_next(&class, '/', &part);) {
        buffer_add(&j->names, part);
        buffer_add_char(&j->names, '.');
    }
    buffer_add(&j->names, method.size ? method : span_of("[unknown]"));
    frame.name_size = j->names.size - frame.name_start;
    j->texts[CLASS_NAME].size = j->texts[METHOD_NAME].size = j->texts[DESCRIPTOR].size = 0;
    j->line = 0;
    return !j->names.failed && array_add(&j->event_frames, frame);
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct jfr *j = context;
    switch (place) {
    case FRAME:
        return end_frame(j) || fail_memory(err);
    case LINE:
        j->line = frame_line(value.integer);
        return true;
    case THREAD_ID:
        j->thread_id = value.integer;
        return true;
    case TRUNCATED:
        j->is_truncated = span_is(value_as_span(value), "true");
        return true;
    default:
        buffer_add(&j->texts[place], value_as_span(value));
        return !j->texts[place].failed || fail_memory(err);
    }
}

static bool find_stack(struct jfr *j, uint32_t *stack)
{
    j->frames.count = 0;
    for (size_t i = j->event_frames.count; i-- > 0;) { /* The file has the leaf first. */
        const struct java_frame *frame = &j->event_frames.items[i];
        struct function_spec spec = {{j->names.data + frame->name_start, frame->name_size},
                                     .distinct = frame->overload};
        if (!array_add(&j->frames, (struct frame){builder_function(j->out, spec), frame->line}))
            return false;
    }
    j->deepest = j->frames.count > j->deepest ? j->frames.count : j->deepest;
    *stack = builder_stack(j->out, j->frames.items, j->frames.count);
    return true;
}

static bool find_thread(struct jfr *j, uint32_t *thread)
{
    struct span name = text_at(j, text_at(j, JAVA_NAME).size ? JAVA_NAME : OS_NAME);
    char id[24] = "";
    if (!name.size && !j->thread_id)
        return true;
    if (j->thread_id)
        snprintf(id, sizeof id, "%" PRId64, j->thread_id);
    j->names.size = 0;
    buffer_add_bytes(&j->names, id, sizeof id);
    buffer_add(&j->names, name);
    uint32_t number = j->names.failed ? 0 : interner_add(&j->thread_keys, buffer_span(&j->names));
    if (!number ||
        (number > j->threads.count && !array_add(&j->threads, builder_thread(j->out, name, span_of(id)))))
        return false;
    *thread = j->threads.items[number - 1];
    return true;
}

static bool is_before(struct timestamp a, struct timestamp b)
{
    return a.seconds < b.seconds || (a.seconds == b.seconds && a.nanoseconds < b.nanoseconds);
}

static bool end_event(struct jfr *j, struct error *err)
{
    struct java_sample sample = {0};
    struct span time = text_at(j, START_TIME);
    if (!text_at(j, EVENT_TYPE).size)
        return fail(err, hint, "an event has no \"type\"");
    if (!is_sample(j)) {
        j->other_events++;
        return true;
    }
    if (time.size && !timestamp_parse(time, DATE_ORDER_UNKNOWN, &sample.time, err))
        return false;
    if (sample.time.has_time && (!j->start.has_time || is_before(sample.time, j->start)))
        j->start = sample.time;
    if (j->is_truncated)
        builder_warn(j->out, "stacks that lack their root (raise -XX:FlightRecorderOptions:stackdepth)");
    return (find_stack(j, &sample.stack) && find_thread(j, &sample.thread) &&
            array_add(&j->samples, sample)) ||
           fail_memory(err);
}

static bool end(void *context, int place, struct error *err)
{
    struct jfr *j = context;
    if (place == FRAME)
        return end_frame(j) || fail_memory(err);
    if (place == JSON_TOP && !j->has_events)
        return fail(err, hint, "there is no \"recording\" with \"events\"");
    return place != EVENT || end_event(j, err);
}

static void add_samples(struct jfr *j)
{
    const int64_t second = 1000000000;
    uint32_t metric = builder_metric(j->out, (struct metric_spec){span_of("samples")});
    builder_keep_order(j->out);
    if (j->start.has_time)
        builder_taken_at(j->out, j->start.seconds);
    for (size_t i = 0; i < j->samples.count; i++) {
        const struct java_sample *read = &j->samples.items[i];
        int64_t seconds = read->time.seconds - j->start.seconds;
        struct sample sample = {read->stack, read->thread,
                                .has_time = read->time.has_time && seconds < INT64_MAX / second};
        if (sample.has_time)
            sample.time = seconds * second + (read->time.nanoseconds - j->start.nanoseconds);
        builder_add(j->out, builder_sample(j->out, sample), metric, value_integer(1));
    }
}

static void add_notes(struct jfr *j)
{
    enum { DEFAULT_PRINTED_DEPTH = 5 }; /* Stacks that `jfr print` cuts are not marked as truncated. */
    if (j->deepest == DEFAULT_PRINTED_DEPTH)
        builder_warn(j->out, "files whose stacks end at 5 frames (give jfr print --stack-depth 2048)");
    if (!j->samples.count)
        builder_warn(j->out, "recordings with no jdk.ExecutionSample event");
    if (j->other_events)
        builder_fact(j->out, "other_events", value_integer((int64_t)j->other_events));
}

static bool jfr_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules), hint, begin, end, take, ignores};
    struct jfr j = {out};
    bool ok = json_read(in, &grammar, &j, err);
    if (ok) {
        add_samples(&j);
        add_notes(&j);
    }
    for (int text = 0; text < TEXTS_END; text++)
        buffer_free(&j.texts[text]);
    buffer_free(&j.names);
    interner_free(&j.thread_keys);
    free(j.event_frames.items);
    free(j.frames.items);
    free(j.threads.items);
    free(j.samples.items);
    return ok;
}

const struct reader jfr_reader = {.name = "jfr", .bid = jfr_bid, .read = jfr_read};
