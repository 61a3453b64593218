/* V8's CPU profile: a call tree, listed under "nodes" or nested under "head", and each sample's node. */
#include "ingest/formats/v8/tree.h"
#include "ingest/reader.h"

#include <inttypes.h>

enum place { NODES = V8_PLACES, SAMPLES, SAMPLE, DELTAS, DELTA, TIMESTAMPS, TIMESTAMP };

static const struct json_rule rules[] = {
    {JSON_TOP, "nodes", JSON_ARRAY, NODES},
    {JSON_TOP, "head", JSON_OBJECT, V8_NODE},
    {JSON_TOP, "samples", JSON_ARRAY, SAMPLES},
    {JSON_TOP, "timeDeltas", JSON_ARRAY, DELTAS},
    {JSON_TOP, "timestamps", JSON_ARRAY, TIMESTAMPS},
    {NODES, NULL, JSON_OBJECT, V8_NODE},
    {V8_NODE, "id", JSON_INTEGER, V8_ID},
    {V8_NODE, "callFrame", JSON_OBJECT, V8_FRAME},
    {V8_NODE, "hitCount", JSON_INTEGER, V8_COST},
    {V8_NODE, "children", JSON_ARRAY, V8_CHILDREN},
    {V8_NODE, "parent", JSON_INTEGER, V8_PARENT},
    {V8_CHILDREN, NULL, JSON_OBJECT | JSON_INTEGER, V8_NODE},
    V8_FRAME_RULES(V8_FRAME),
    V8_FRAME_RULES(V8_NODE),
    {SAMPLES, NULL, JSON_INTEGER, SAMPLE},
    {DELTAS, NULL, JSON_NUMBER, DELTA},
    {TIMESTAMPS, NULL, JSON_NUMBER, TIMESTAMP},
};

struct times {
    double *items; /* microseconds from the start */
    size_t count, capacity;
};

struct cpuprofile {
    struct v8_tree tree;
    ARRAY(int64_t) samples;
    struct times from_deltas, from_timestamps;
    double first_timestamp;
};

static int cpuprofile_bid(struct span head)
{
    if (json_has(head, "nodes.*.callFrame") || json_has(head, "head.hitCount"))
        return BID_CERTAIN;
    if (json_has(head, "timeDeltas") ||
        (json_has(head, "head.children") && span_contains(head, "\"hitCount\"")))
        return BID_LIKELY;
    /* A long list of samples may come first. */
    return json_has(head, "samples.*") && !span_contains(head, "]") ? BID_POSSIBLE : BID_NONE;
}

static bool add_time(struct times *times, double time, struct error *err)
{
    const double most = 4e15; /* so that nanoseconds fit in 64 bits */
    if (time < -most || time > most)
        return fail(err, v8_hint, "a sample's time is out of range");
    return array_add(times, time) || fail_memory(err);
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct cpuprofile *p = context;
    struct times *sums = &p->from_deltas;
    switch (place) {
    case SAMPLE:
        return array_add(&p->samples, value.integer) || fail_memory(err);
    case DELTA:
        return add_time(sums, (sums->count ? sums->items[sums->count - 1] : 0) + value_as_real(value), err);
    case TIMESTAMP:
        if (!p->from_timestamps.count)
            p->first_timestamp = value_as_real(value);
        return add_time(&p->from_timestamps, value_as_real(value) - p->first_timestamp, err);
    default:
        return v8_tree_take(context, place, value, err);
    }
}

/* Shares time out among the samples. Each lasts until the next, but V8's times can step back. So the clock
 * only goes forward, and within a run of samples of one node it does not pass the time at which that ends. */
struct clock {
    const int64_t *nodes;
    const double *times;
    size_t count, run_end;
    double now;
};

static double duration_of(struct clock *clock, size_t sample)
{
    if (sample + 1 >= clock->count)
        return 0;
    while (clock->run_end <= sample ||
           (clock->run_end + 1 < clock->count && clock->nodes[clock->run_end] == clock->nodes[sample]))
        clock->run_end++;
    double next = clock->times[sample + 1], limit = clock->times[clock->run_end], before = clock->now;
    next = next < limit ? next : limit;
    clock->now = next > before ? next : before;
    return clock->now - before;
}

static bool add_samples(struct cpuprofile *p, uint32_t thread, uint32_t hits, struct error *err)
{
    struct builder *out = p->tree.out;
    const struct times *times = p->from_deltas.count ? &p->from_deltas : &p->from_timestamps;
    struct clock clock = {p->samples.items, times->items,
                          times->count < p->samples.count ? times->count : p->samples.count,
                          .now = times->count ? times->items[0] : 0};
    uint32_t time =
        clock.count ? builder_metric(out, (struct metric_spec){span_of("time"), span_of("microseconds")}) : 0;
    builder_keep_order(out);
    for (size_t i = 0; i < p->samples.count; i++) {
        struct sample sample = {.thread = thread, .has_time = i < clock.count};
        uint32_t row = v8_tree_row(&p->tree, p->samples.items[i]);
        if (!row)
            return fail(err, v8_hint, "samples[%zu] is %" PRId64 ", which is no node's id", i,
                        p->samples.items[i]);
        if (!stack_table_get(&p->tree.stacks, row, out, &sample.stack))
            return fail_memory(err);
        if (sample.has_time)
            sample.time = (int64_t)(clock.times[i] * 1000);
        else if (time)
            builder_warn(out, "samples with no timestamp, which add nothing to time");
        uint32_t handle = builder_sample(out, sample);
        builder_add(out, handle, hits, value_integer(1));
        builder_add(out, handle, time, json_number(duration_of(&clock, i)));
    }
    return true;
}

static bool add_profile(struct cpuprofile *p, struct error *err)
{
    uint32_t thread = builder_thread(p->tree.out, span_of("JavaScript"), span_of(""));
    uint32_t hits = builder_metric(p->tree.out, (struct metric_spec){span_of("samples")});
    /* hitCount disagrees with the samples, so it serves only where there are none. */
    return p->samples.count ? add_samples(p, thread, hits, err)
                            : v8_tree_add_costs(&p->tree, thread, hits, err);
}

static bool cpuprofile_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules,         COUNT_OF(rules), v8_hint,
                                                v8_tree_begin, v8_tree_end,     take};
    struct cpuprofile p = {.tree.out = out};
    bool ok = json_read(in, &grammar, &p, err);
    if (ok && !(ok = v8_tree_link(&p.tree, err) && add_profile(&p, err)))
        error_locate(err, input_where(in));
    v8_tree_free(&p.tree);
    free(p.samples.items);
    free(p.from_deltas.items);
    free(p.from_timestamps.items);
    return ok;
}

const struct reader cpuprofile_reader = {
    .name = "cpuprofile", .bid = cpuprofile_bid, .read = cpuprofile_read};
