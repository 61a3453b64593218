#include "ingest/formats/v8/samples.h"

#include <inttypes.h>

bool v8_add_time(struct v8_times *times, double time, struct error *err)
{
    const double most = 4e15; /* so that nanoseconds fit in 64 bits */
    if (time < -most || time > most)
        return fail(err, v8_hint, "a sample's time is out of range");
    return array_add(times, time) || fail_memory(err);
}

bool v8_add_delta(struct v8_times *times, double delta, struct error *err)
{
    return v8_add_time(times, (times->count ? times->items[times->count - 1] : 0) + delta, err);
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

bool v8_add_samples(struct v8_tree *tree, const struct v8_samples *s, struct error *err)
{
    struct builder *out = tree->out;
    struct clock clock = {s->nodes, s->times->items, s->times->count < s->count ? s->times->count : s->count,
                          .now = s->times->count ? s->times->items[0] : 0};
    for (size_t i = 0; i < s->count; i++) {
        struct sample sample = {.thread = s->thread, .has_time = i < clock.count};
        uint32_t row = v8_tree_row(tree, s->nodes[i]);
        if (!row && !tree->may_lack_nodes)
            return fail(err, v8_hint, "samples[%zu] is %" PRId64 ", which is no node's id", i, s->nodes[i]);
        if (!row || tree->nodes.items[row].is_lost)
            builder_warn(out, "samples whose stack is in a missing chunk, which count only in the total");
        else if (!stack_table_get(&tree->stacks, row, out, &sample.stack))
            return fail_memory(err);
        if (sample.has_time)
            sample.time = (int64_t)(clock.times[i] * 1000);
        else if (s->time_metric)
            builder_warn(out, "samples with no timestamp, which add nothing to time");
        uint32_t handle = builder_sample(out, sample);
        builder_add(out, handle, s->hits_metric, value_integer(1));
        builder_add(out, handle, s->time_metric, json_number(duration_of(&clock, i)));
    }
    return true;
}
