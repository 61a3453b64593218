/* Ruby's stackprof, as Marshal or as JSON. Every file has a call graph with exact totals. One that was
 * recorded with `raw: true` has the stacks too, and then they are read in its place. */
#include "ingest/reader.h"

#include "ingest/formats/stackprof/marshal.h"
#include "schema/support/interner.h"
#include "schema/support/map.h"

#include <inttypes.h>

static const char hint[] = "the file is damaged or cut off; record it again with StackProf.run(out: FILE)";

/* The places before LISTS_END are the items of lists of numbers. */
enum place {
    RAW_ITEM = JSON_TOP + 1,
    RAW_LINE,
    DELTA,
    TIMESTAMP,
    LISTS_END,
    RAW = LISTS_END,
    RAW_LINES,
    DELTAS,
    TIMESTAMPS,
    MODE,
    INTERVAL,
    SAMPLES,
    MISSED,
    FRAMES,
    FRAME,
    NAME,
    FILE_NAME,
    FIRST_LINE,
    TOTAL,
    SELF,
    EDGES,
    EDGE,
    LINES,
    LINE,
    LINE_COUNT,
};

static const struct json_rule rules[] = {
    {JSON_TOP, "mode", JSON_TEXT, MODE},
    {JSON_TOP, "interval", JSON_INTEGER, INTERVAL},
    {JSON_TOP, "samples", JSON_INTEGER, SAMPLES},
    {JSON_TOP, "missed_samples", JSON_INTEGER, MISSED},
    {JSON_TOP, "frames", JSON_OBJECT, FRAMES},
    {JSON_TOP, "raw", JSON_ARRAY, RAW},
    {JSON_TOP, "raw_lines", JSON_ARRAY, RAW_LINES},
    {JSON_TOP, "raw_timestamp_deltas", JSON_ARRAY, DELTAS},
    {JSON_TOP, "raw_sample_timestamps", JSON_ARRAY, TIMESTAMPS},
    {RAW, NULL, JSON_INTEGER, RAW_ITEM},
    {RAW_LINES, NULL, JSON_INTEGER, RAW_LINE},
    {DELTAS, NULL, JSON_INTEGER, DELTA},
    {TIMESTAMPS, NULL, JSON_INTEGER, TIMESTAMP},
    {FRAMES, JSON_EVERY_KEY, JSON_OBJECT, FRAME},
    {FRAME, "name", JSON_TEXT, NAME},
    {FRAME, "file", JSON_TEXT, FILE_NAME},
    {FRAME, "line", JSON_INTEGER, FIRST_LINE},
    {FRAME, "total_samples", JSON_INTEGER, TOTAL},
    {FRAME, "samples", JSON_INTEGER, SELF},
    {FRAME, "edges", JSON_OBJECT, EDGES},
    {FRAME, "lines", JSON_OBJECT, LINES},
    {EDGES, JSON_EVERY_KEY, JSON_INTEGER, EDGE},
    {LINES, JSON_EVERY_KEY, JSON_ARRAY | JSON_INTEGER, LINE},
    {LINE, NULL, JSON_INTEGER, LINE_COUNT},
};

struct ruby_frame {
    uint32_t function; /* 0 until it is defined */
    int64_t line, total, self;
};

/* A frame's samples with another on top of it, or on one of its own lines. */
struct share {
    uint32_t frame, callee, line;
    int64_t count;
};

struct stackprof {
    struct builder *out;
    struct interner ids;             /* An address, or in a merged report a digest. */
    struct map addresses;            /* to their numbers in `ids` */
    ARRAY(struct ruby_frame) frames; /* by number in `ids` */
    ARRAY(struct share) shares;
    ARRAY(int64_t) lists[LISTS_END];
    ARRAY(struct frame) stack;
    struct buffer name, file, mode;
    uint32_t frame; /* that is being read */
    int64_t interval, samples, counted;
    bool has_frames;
    uint32_t hits,
        scaled; /* The second metric is the first times the interval, if the mode gives that a meaning. */
};

static int stackprof_bid(struct span head)
{
    if (span_starts(head, RUBY_MARSHAL_START "{"))
        return span_contains(head, "mode") && span_contains(head, "samples") ? BID_CERTAIN : BID_NONE;
    if (!json_has(head, "frames"))
        return BID_NONE;
    if (json_has(head, "mode") && json_has(head, "samples"))
        return BID_CERTAIN;
    return span_contains(head, "\"total_samples\"") ? BID_LIKELY : BID_NONE;
}

/* ---- Parsing ---- */

static uint32_t find_frame(struct stackprof *s, struct span id)
{
    int64_t address;
    uint32_t number = interner_add(&s->ids, id);
    bool ok = number && array_extend(&s->frames, (size_t)number + 1) &&
              (!span_integer(id, &address) || map_put(&s->addresses, (uint64_t)address, number));
    return ok ? number : 0;
}

static bool take_key(void *context, int place, struct span key, struct error *err)
{
    struct stackprof *s = context;
    struct share share = {s->frame};
    int64_t line;
    if (place == FRAME) {
        s->name.size = s->file.size = 0;
        return (s->frame = find_frame(s, key)) || fail_memory(err);
    }
    if (place == LINE)
        share.line = span_integer(key, &line) ? frame_line(line) : 0;
    return ((place == LINE || (share.callee = find_frame(s, key))) && array_add(&s->shares, share)) ||
           fail_memory(err);
}

static bool begin(void *context, int place, struct error *err)
{
    struct stackprof *s = context;
    s->has_frames |= place == FRAMES;
    return place != FRAME || !s->frames.items[s->frame].function ||
           fail(err, hint, "a frame is defined twice");
}

static bool end(void *context, int place, struct error *err)
{
    struct stackprof *s = context;
    if (place == FRAME) {
        struct ruby_frame *frame = &s->frames.items[s->frame];
        frame->function = builder_function(
            s->out, (struct function_spec){buffer_span(&s->name), buffer_span(&s->file), .line = frame->line,
                                           .distinct = (uint64_t)frame->line});
    }
    return place != JSON_TOP || s->has_frames || fail(err, hint, "there are no \"frames\"");
}

static bool take_count(int64_t *count, struct value value, struct error *err)
{
    *count = value.integer;
    return *count >= 0 || fail(err, hint, "a count is negative");
}

static bool take_text(struct buffer *text, struct value value, struct error *err)
{
    buffer_add(text, value_as_span(value));
    return !text->failed || fail_memory(err);
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct stackprof *s = context;
    switch (place) {
    case MODE:
        return take_text(&s->mode, value, err);
    case NAME:
        return take_text(&s->name, value, err);
    case FILE_NAME:
        return take_text(&s->file, value, err);
    case MISSED:
        builder_fact(s->out, "missed_samples", value);
        return true;
    case FIRST_LINE:
        s->frames.items[s->frame].line = value.integer;
        return true;
    case INTERVAL:
        return take_count(&s->interval, value, err);
    case SAMPLES:
        return take_count(&s->samples, value, err);
    case TOTAL:
        return take_count(&s->frames.items[s->frame].total, value, err);
    case SELF:
        return take_count(&s->frames.items[s->frame].self, value, err);
    case EDGE:
    case LINE:
    case LINE_COUNT: /* A line has its total and then its self count, or in old files only the latter. */
        return take_count(&s->shares.items[s->shares.count - 1].count, value, err);
    default:
        return array_add(&s->lists[place], value.integer) || fail_memory(err);
    }
}

/* ---- Building ---- */

static void add_metrics(struct stackprof *s)
{
    struct span mode = buffer_span(&s->mode);
    s->hits = builder_metric(s->out, (struct metric_spec){span_of("samples"), .period = value_integer(1)});
    builder_fact(s->out, "mode", value_span(mode));
    bool is_time = span_is(mode, "cpu") || span_is(mode, "wall");
    if (s->interval && (is_time || span_is(mode, "object")))
        s->scaled = builder_metric(
            s->out,
            (struct metric_spec){is_time ? mode : span_of("alloc_objects"), span_of(is_time ? "us" : ""),
                                 is_time || s->interval > 1 ? METRIC_SAMPLED : METRIC_COUNTED,
                                 .is_memory = !is_time, .period = value_integer(s->interval)});
}

static bool scale(const struct stackprof *s, int64_t count, struct value *out, struct error *err)
{
    *out = value_integer(0);
    return !s->scaled || !__builtin_mul_overflow(count, s->interval, &out->integer) ||
           fail(err, hint, "a count times the interval does not fit in 64 bits");
}

static bool add_sample(struct stackprof *s, struct sample sample, int64_t count, struct error *err)
{
    struct value scaled;
    uint32_t handle = builder_sample(s->out, sample);
    if (!scale(s, count, &scaled, err))
        return false;
    builder_add(s->out, handle, s->hits, value_integer(count));
    builder_add(s->out, handle, s->scaled, scaled);
    return !__builtin_add_overflow(s->counted, count, &s->counted) ||
           fail(err, hint, "the samples do not fit in 64 bits");
}

static bool add_self(struct stackprof *s, uint32_t function, uint32_t line, int64_t count, struct error *err)
{
    return !count || add_sample(s, (struct sample){builder_stack(s->out, &(struct frame){function, line}, 1)},
                                count, err);
}

static bool add_share(struct stackprof *s, struct share share, struct error *err)
{
    struct ruby_frame *frame = &s->frames.items[share.frame];
    struct value scaled;
    if (!share.callee) {
        frame->self -= share.count;
        return frame->self >= 0 ? add_self(s, frame->function, share.line, share.count, err)
                                : fail(err, hint, "a frame's lines have more samples than the frame");
    }
    if (!s->frames.items[share.callee].function)
        return fail(err, hint, "the frame %.*s is not defined",
                    SPAN_SHOWN(interner_get(&s->ids, share.callee)));
    uint32_t call = builder_call(s->out, frame->function, s->frames.items[share.callee].function, 0, 0);
    if (!scale(s, share.count, &scaled, err))
        return false;
    builder_call_cost(s->out, call, s->hits, value_integer(share.count));
    if (s->scaled)
        builder_call_cost(s->out, call, s->scaled, scaled);
    return true;
}

static bool add_graph(struct stackprof *s, struct error *err)
{
    bool has_edges = false; /* `aggregate: false` leaves them out. */
    for (size_t i = 0; i < s->shares.count && !builder_failed(s->out); i++) {
        has_edges |= s->shares.items[i].callee != 0;
        if (!add_share(s, s->shares.items[i], err))
            return false;
    }
    builder_graph(s->out, has_edges ? EDGES_SUMMED : EDGES_COSTLESS);
    for (size_t i = 1; i < s->frames.count && !builder_failed(s->out); i++) {
        const struct ruby_frame *frame = &s->frames.items[i];
        struct value scaled;
        if (!frame->function) /* a key whose value is null */
            continue;
        if (!add_self(s, frame->function, 0, frame->self, err) || !scale(s, frame->total, &scaled, err))
            return false;
        builder_total(s->out, frame->function, s->hits,
                      (struct total){TOTAL_EXACT, value_integer(frame->total)});
        if (s->scaled)
            builder_total(s->out, frame->function, s->scaled, (struct total){TOTAL_EXACT, scaled});
    }
    return true;
}

/* Makes TIMESTAMP the microseconds from the first sample, as far as they are known. Old files have only
 * DELTA. */
static void find_times(struct stackprof *s)
{
    const int64_t most = INT64_MAX / 1000;
    bool has_deltas = !s->lists[TIMESTAMP].count;
    if (has_deltas) {
        free(s->lists[TIMESTAMP].items);
        s->lists[TIMESTAMP] = s->lists[DELTA];
        s->lists[DELTA].items = NULL;
    }
    int64_t *times = s->lists[TIMESTAMP].items, first = s->lists[TIMESTAMP].count ? times[0] : 0;
    for (size_t i = 0; i < s->lists[TIMESTAMP].count; i++)
        if ((has_deltas && i ? __builtin_add_overflow(times[i], times[i - 1], &times[i])
                             : __builtin_sub_overflow(times[i], first, &times[i])) ||
            times[i] > most || times[i] < -most)
            s->lists[TIMESTAMP].count = i;
}

/* The addresses at `at` in `raw`, root first. `raw_lines` is laid out alike. */
static bool find_stack(struct stackprof *s, size_t at, size_t depth, uint32_t *stack, struct error *err)
{
    bool has_lines = s->lists[RAW_LINE].count == s->lists[RAW_ITEM].count;
    if (!array_reserve(&s->stack, depth))
        return fail_memory(err);
    for (size_t i = 0; i < depth; i++) {
        int64_t address = s->lists[RAW_ITEM].items[at + i];
        uint32_t number = map_get(&s->addresses, (uint64_t)address);
        if (!number || !s->frames.items[number].function)
            return fail(err, hint, "raw[%zu] is %" PRId64 ", which is no frame", at + i, address);
        s->stack.items[i] = (struct frame){s->frames.items[number].function,
                                           has_lines ? frame_line(s->lists[RAW_LINE].items[at + i]) : 0};
    }
    *stack = builder_stack(s->out, s->stack.items, depth);
    return true;
}

/* `raw` has for each run of equal stacks their depth, their frames, and how many they are. */
static bool add_stacks(struct stackprof *s, struct error *err)
{
    const int64_t *raw = s->lists[RAW_ITEM].items;
    size_t size = s->lists[RAW_ITEM].count, timed = 0;
    find_times(s);
    builder_keep_order(s->out);
    for (size_t at = 0; at < size && !builder_failed(s->out);) {
        struct sample sample = {0};
        size_t depth = (size_t)raw[at];
        if (size - at < 2 || (uint64_t)raw[at] > size - at - 2 || raw[at + depth + 1] < 0)
            return fail(err, hint, "raw[%zu] starts no stack with a count", at);
        if (!find_stack(s, at + 1, depth, &sample.stack, err))
            return false;
        int64_t count = raw[at + depth + 1];
        for (; count && timed < s->lists[TIMESTAMP].count; count--)
            if (!add_sample(s,
                            (struct sample){sample.stack, .has_time = true,
                                            .time = s->lists[TIMESTAMP].items[timed++] * 1000},
                            1, err))
                return false;
        if (count && !add_sample(s, sample, count, err))
            return false;
        at += depth + 2;
    }
    return true;
}

/* A sample that found no Ruby frame is only in the file's own count. */
static bool build(struct stackprof *s, struct error *err)
{
    add_metrics(s);
    return builder_failed(s->out) ||
           ((s->lists[RAW_ITEM].count ? add_stacks : add_graph)(s, err) &&
            (s->samples <= s->counted || add_sample(s, (struct sample){0}, s->samples - s->counted, err)));
}

static bool stackprof_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules),     hint, begin, end,
                                                take,  .take_key = take_key};
    struct stackprof s = {out};
    bool ok = (span_starts(input_head(in), RUBY_MARSHAL_START) ? ruby_marshal_read : json_read)(in, &grammar,
                                                                                                &s, err);
    if (ok && !(ok = build(&s, err)))
        error_locate(err, input_where(in));
    interner_free(&s.ids);
    map_free(&s.addresses);
    free(s.frames.items);
    free(s.shares.items);
    free(s.stack.items);
    for (int i = 0; i < LISTS_END; i++)
        free(s.lists[i].items);
    buffer_free(&s.name);
    buffer_free(&s.file);
    buffer_free(&s.mode);
    return ok;
}

const struct reader stackprof_reader = {.name = "stackprof", .bid = stackprof_bid, .read = stackprof_read};
