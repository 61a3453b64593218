/* V8's CPU profile: a call tree, listed under "nodes" or nested under "head", and each sample's node. */
#include "ingest/formats/v8/samples.h"
#include "ingest/reader.h"

enum place { NODES = V8_PLACES, SAMPLES, SAMPLE, DELTAS, DELTA, TIMESTAMPS, TIMESTAMP };

static const struct json_rule rules[] = {
    {JSON_TOP, "nodes", JSON_ARRAY, NODES},
    {JSON_TOP, "head", JSON_OBJECT, V8_NODE},
    {JSON_TOP, "samples", JSON_ARRAY, SAMPLES},
    {JSON_TOP, "timeDeltas", JSON_ARRAY, DELTAS},
    {JSON_TOP, "timestamps", JSON_ARRAY, TIMESTAMPS},
    V8_WRAPPER_RULES,
    {NODES, NULL, JSON_OBJECT, V8_NODE},
    V8_CPU_NODE_RULES,
    {SAMPLES, NULL, JSON_INTEGER, SAMPLE},
    {DELTAS, NULL, JSON_NUMBER, DELTA},
    {TIMESTAMPS, NULL, JSON_NUMBER, TIMESTAMP},
};

struct cpuprofile {
    struct v8_tree tree;
    ARRAY(int64_t) samples;
    struct v8_times from_deltas, from_timestamps;
    double first_timestamp;
};

static int cpuprofile_bid(struct span head)
{
    if (v8_has(head, "nodes.*.callFrame") || v8_has(head, "head.hitCount"))
        return BID_CERTAIN;
    if (v8_has(head, "timeDeltas") || (v8_has(head, "head.children") && span_contains(head, "\"hitCount\"")))
        return BID_LIKELY;
    /* A long list of samples may come first. */
    return v8_has(head, "samples.*") && !span_contains(head, "]") ? BID_POSSIBLE : BID_NONE;
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct cpuprofile *p = context;
    switch (place) {
    case SAMPLE:
        return array_add(&p->samples, value.integer) || fail_memory(err);
    case DELTA:
        return v8_add_delta(&p->from_deltas, value_as_real(value), err);
    case TIMESTAMP:
        if (!p->from_timestamps.count)
            p->first_timestamp = value_as_real(value);
        return v8_add_time(&p->from_timestamps, value_as_real(value) - p->first_timestamp, err);
    default:
        return v8_tree_take(context, place, value, err);
    }
}

static bool add_profile(struct cpuprofile *p, struct error *err)
{
    struct builder *out = p->tree.out;
    struct v8_samples samples = {p->samples.items, p->samples.count,
                                 p->from_deltas.count ? &p->from_deltas : &p->from_timestamps,
                                 builder_thread(out, span_of("JavaScript"), span_of("")),
                                 builder_metric(out, (struct metric_spec){span_of("samples")})};
    /* hitCount disagrees with the samples, so it serves only where there are none. */
    if (!samples.count)
        return v8_tree_add_costs(&p->tree, samples.thread, samples.hits_metric, err);
    if (samples.times->count)
        samples.time_metric =
            builder_metric(out, (struct metric_spec){span_of("time"), span_of("microseconds")});
    builder_keep_order(out);
    return v8_add_samples(&p->tree, &samples, err);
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
