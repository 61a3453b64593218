/* Java Flight Recorder's execution samples, as `jfr print --json` writes them. */
#include "ingest/input/json.h"
#include "ingest/reader.h"

#include "ingest/formats/jfr/java.h"
#include "schema/support/array.h"
#include "schema/support/interner.h"
#include "schema/support/timestamp.h"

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

struct jfr {
    struct builder *out;
    struct buffer texts[TEXTS_END], names;
    ARRAY(struct java_frame) event_frames;
    uint32_t line;
    int64_t thread_id;
    bool is_truncated;

    ARRAY(struct frame) frames;
    uint32_t metric;
    int64_t start; /* INT64_MAX until a sample has a time */
    size_t deepest, other_events;
    bool has_events, has_samples;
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
    return span_is(text_at(j, EVENT_TYPE), JAVA_SAMPLE_EVENT);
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
    java_add_name(&j->names, text_at(j, CLASS_NAME), text_at(j, METHOD_NAME));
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

static bool end_event(struct jfr *j, struct error *err)
{
    const int64_t second = 1000000000;
    struct timestamp time = {0};
    if (!text_at(j, EVENT_TYPE).size)
        return fail(err, hint, "an event has no \"type\"");
    if (!is_sample(j)) {
        j->other_events++;
        return true;
    }
    if (text_at(j, START_TIME).size &&
        !timestamp_parse(text_at(j, START_TIME), DATE_ORDER_UNKNOWN, &time, err))
        return false;
    struct sample sample = {
        .thread = java_thread(j->out, text_at(j, JAVA_NAME), text_at(j, OS_NAME), j->thread_id),
        .has_time = time.has_time && time.seconds >= 0 && time.seconds < INT64_MAX / second};
    if (sample.has_time) {
        sample.time = time.seconds * second + time.nanoseconds;
        j->start = sample.time < j->start ? sample.time : j->start;
    }
    if (j->is_truncated)
        builder_warn(j->out, JAVA_TRUNCATED);
    if (!find_stack(j, &sample.stack))
        return fail_memory(err);
    builder_add(j->out, builder_sample(j->out, sample), j->metric, value_integer(1));
    j->has_samples = true;
    return true;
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

static void add_notes(struct jfr *j)
{
    enum { DEFAULT_PRINTED_DEPTH = 5 }; /* Stacks that `jfr print` cuts are not marked as truncated. */
    if (j->start < INT64_MAX)
        builder_times_count_from(j->out, j->start);
    if (j->deepest == DEFAULT_PRINTED_DEPTH)
        builder_warn(j->out, "files whose stacks end at 5 frames (give jfr print --stack-depth 2048)");
    if (!j->has_samples)
        builder_warn(j->out, JAVA_NO_EVENTS);
    if (j->other_events)
        builder_fact(j->out, "other_events", value_integer((int64_t)j->other_events));
}

static bool jfr_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules), hint, begin, end, take, ignores};
    struct jfr j = {out, .metric = builder_metric(out, (struct metric_spec){span_of("samples")}),
                    .start = INT64_MAX};
    builder_keep_order(out);
    bool ok = json_read(in, &grammar, &j, err);
    if (ok)
        add_notes(&j);
    for (int text = 0; text < TEXTS_END; text++)
        buffer_free(&j.texts[text]);
    buffer_free(&j.names);
    free(j.event_frames.items);
    free(j.frames.items);
    return ok;
}

const struct reader jfr_reader = {.name = "jfr", .bid = jfr_bid, .read = jfr_read};
