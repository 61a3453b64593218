/* The JSON of Valgrind's DHAT and of Rust's dhat crate: figures for each stack, and a table of frames. */
#include "ingest/reader.h"

#include "ingest/formats/heap.h"
#include "ingest/formats/valgrind/frames.h"
#include "ingest/input/json.h"
#include "schema/support/array.h"

#include <inttypes.h>

static const char hint[] = "record it again with valgrind --tool=dhat";

enum { KNOWN_VERSION = 2 };

enum figure { BYTES, BLOCKS, PEAK, PEAK_BLOCKS, END, END_BLOCKS, READ, WRITTEN, LIFETIME, FIGURES };
enum place {
    FIGURE = JSON_TOP + 1,
    VERSION = FIGURE + FIGURES,
    MODE,
    TIME_UNIT,
    COMMAND,
    POINTS,
    POINT,
    STACK,
    INDEX,
    TABLE,
    FRAME
};

static const struct json_rule rules[] = {
    {JSON_TOP, "dhatFileVersion", JSON_INTEGER, VERSION},
    {JSON_TOP, "mode", JSON_TEXT, MODE},
    {JSON_TOP, "tu", JSON_TEXT, TIME_UNIT},
    {JSON_TOP, "cmd", JSON_TEXT, COMMAND},
    {JSON_TOP, "pps", JSON_ARRAY, POINTS},
    {JSON_TOP, "ftbl", JSON_ARRAY, TABLE},
    {TABLE, NULL, JSON_TEXT, FRAME},
    {POINTS, NULL, JSON_OBJECT, POINT},
    {POINT, "tb", JSON_INTEGER, FIGURE + BYTES},
    {POINT, "tbk", JSON_INTEGER, FIGURE + BLOCKS},
    {POINT, "gb", JSON_INTEGER, FIGURE + PEAK},
    {POINT, "gbk", JSON_INTEGER, FIGURE + PEAK_BLOCKS},
    {POINT, "eb", JSON_INTEGER, FIGURE + END},
    {POINT, "ebk", JSON_INTEGER, FIGURE + END_BLOCKS},
    {POINT, "rb", JSON_INTEGER, FIGURE + READ},
    {POINT, "wb", JSON_INTEGER, FIGURE + WRITTEN},
    {POINT, "tl", JSON_INTEGER, FIGURE + LIFETIME},
    {POINT, "fs", JSON_ARRAY, STACK},
    {STACK, NULL, JSON_INTEGER, INDEX},
};

/* The first is the default. The other modes have only the first two figures. */
static const struct mode {
    const char *name, *metrics[FIGURES];
} modes[] = {
    {"heap",
     {HEAP_ALLOCATED, HEAP_ALLOCATIONS, HEAP_PEAK, "peak_objects", HEAP_LEAKED, "leaked_objects",
      "read_space", "written_space", "lifetime"}},
    {"copy", {"copied_space", "copies"}},
    {"ad-hoc", {"units", "events"}},
};

struct point {
    int64_t figures[FIGURES];
    size_t first, end; /* in `indexes`, leaf first */
};

struct dhat {
    struct builder *out;
    const struct mode *mode;
    bool has_points, has_figure[FIGURES];
    ARRAY(struct point) points;
    ARRAY(int64_t) indexes;
    ARRAY(struct valgrind_frame) table;
    ARRAY(struct frame) frames;
    struct buffer time_unit, scratch;
};

static int dhat_bid(struct span head)
{
    return json_has(head, "dhatFileVersion") ? BID_CERTAIN : BID_NONE;
}

static bool begin(void *context, int place, struct error *err)
{
    struct dhat *d = context;
    d->has_points |= place == POINTS;
    return place != POINT || array_add(&d->points, (struct point){.first = d->indexes.count}) ||
           fail_memory(err);
}

static bool end(void *context, int place, struct error *err)
{
    struct dhat *d = context;
    if (place == POINT)
        d->points.items[d->points.count - 1].end = d->indexes.count;
    return place != JSON_TOP || (d->mode && d->has_points) ||
           fail(err, hint, "\"mode\" or \"pps\" is missing");
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct dhat *d = context;
    struct span text = value_as_span(value);
    switch (place) {
    case VERSION:
        return value.integer == KNOWN_VERSION ||
               fail(err, "record with Valgrind 3.17 or later",
                    "this is version %" PRId64 " of DHAT's format, and only %d is read", value.integer,
                    KNOWN_VERSION);
    case MODE:
        span_skip(&text, "rust-");
        for (size_t i = 0; i < COUNT_OF(modes); i++)
            d->mode = span_is(text, modes[i].name) ? &modes[i] : d->mode;
        return d->mode || fail(err, hint, "'%.*s' is not a known mode", SPAN_SHOWN(text));
    case TIME_UNIT:
        buffer_add(&d->time_unit, text);
        return !d->time_unit.failed || fail_memory(err);
    case COMMAND:
        builder_fact(d->out, "command", value);
        return true;
    case INDEX:
        return array_add(&d->indexes, value.integer) || fail_memory(err);
    case FRAME:
        return (array_add(&d->table, valgrind_frame(d->out, text, &d->scratch)) && !d->scratch.failed) ||
               fail_memory(err);
    default:
        d->has_figure[place - FIGURE] = true;
        d->points.items[d->points.count - 1].figures[place - FIGURE] = value.integer;
        return true;
    }
}

/* Without Valgrind's own malloc, the self cost is that of the function which allocates, as in massif. */
static bool find_stack(struct dhat *d, const struct point *point, uint32_t *stack, struct error *err)
{
    d->frames.count = 0;
    for (size_t i = point->end; i-- > point->first;) {
        int64_t index = d->indexes.items[i];
        if ((uint64_t)index >= d->table.count)
            return fail(err, hint, "pps[%td] has the frame %" PRId64 ", but \"ftbl\" has only %zu",
                        point - d->points.items, index, d->table.count);
        const struct valgrind_frame *frame = &d->table.items[index];
        if (!(frame->is_valgrinds && d->mode == modes) && !array_add(&d->frames, frame->frame))
            return fail_memory(err);
    }
    *stack = builder_stack(d->out, d->frames.items, d->frames.count);
    return true;
}

static bool add_points(struct dhat *d, struct error *err)
{
    uint32_t metrics[FIGURES] = {0};
    for (int i = 0; i < FIGURES && d->mode->metrics[i]; i++) {
        if (i == LIFETIME && d->has_figure[i])
            metrics[i] = builder_metric(d->out, (struct metric_spec){span_of(d->mode->metrics[i]),
                                                                     buffer_span(&d->time_unit),
                                                                     METRIC_COUNTED, .is_memory = true});
        else if (i <= BLOCKS || d->has_figure[i])
            metrics[i] = heap_metric(d->out, d->mode->metrics[i]);
    }
    for (size_t p = 0; p < d->points.count; p++) {
        struct sample sample = {0};
        if (!find_stack(d, &d->points.items[p], &sample.stack, err))
            return false;
        uint32_t handle = builder_sample(d->out, sample);
        for (int i = 0; i < FIGURES; i++)
            if (metrics[i])
                builder_add(d->out, handle, metrics[i], value_integer(d->points.items[p].figures[i]));
    }
    return true;
}

static bool dhat_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules), hint, begin, end, take};
    struct dhat d = {out};
    bool ok = json_read(in, &grammar, &d, err);
    if (ok && !(ok = add_points(&d, err)))
        error_locate(err, input_where(in));
    free(d.points.items);
    free(d.indexes.items);
    free(d.table.items);
    free(d.frames.items);
    buffer_free(&d.time_unit);
    buffer_free(&d.scratch);
    return ok;
}

const struct reader dhat_reader = {.name = "dhat", .bid = dhat_bid, .read = dhat_read};
