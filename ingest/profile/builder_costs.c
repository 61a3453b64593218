/* The builder's metrics, samples and calls. */
#include "ingest/profile/building.h"

#include "schema/support/limits.h"
#include "schema/support/text.h"
#include "schema/units.h"

uint32_t builder_metric(struct builder *b, struct metric_spec spec)
{
    struct profile *p = b->profile;
    if (!builder_name_fits(b, spec.name) || !builder_name_fits(b, spec.unit))
        return 0;
    spec.name = builder_keep_text(b, spec.name.size ? spec.name : span_of("value"));
    spec.unit = builder_keep_text(b, spec.unit.size ? unit_spelling(spec.unit) : span_of("count"));
    spec.is_memory |= span_is(spec.unit, "bytes") || span_is(spec.unit, "words");
    uint32_t metric = b->failed ? 0 : interner_add(&b->metric_names, spec.name);
    if (!metric || (metric == p->metrics.count && !array_add(&p->metrics, (struct metric){spec})))
        return builder_out_of_memory(b);
    struct span unit = p->metrics.items[metric].spec.unit;
    if (metric > LIMIT_METRICS)
        (void)fail(&b->error, "record fewer at a time", "the number of metrics is above the limit of %d",
                   LIMIT_METRICS);
    else if (!span_equal(unit, spec.unit))
        (void)fail(&b->error, "give the two different names, or import them as separate runs",
                   "the metric '%s' comes in both %s and %s", spec.name.data, unit.data, spec.unit.data);
    else
        return metric;
    return builder_stop(b);
}

uint32_t builder_thread(struct builder *b, struct span name, struct span number)
{
    struct profile *p = b->profile;
    if (b->options->merge_threads || !builder_name_fits(b, name) || !builder_name_fits(b, number) ||
        !builder_has_room(b, p->threads.count, "threads"))
        return 0;
    struct thread made = {builder_keep_text(b, name), builder_keep_text(b, number)};
    return array_add(&p->threads, made) ? (uint32_t)p->threads.count - 1 : builder_out_of_memory(b);
}

uint32_t builder_known_thread(struct builder *b, struct span name, struct span number)
{
    if (b->failed || (!name.size && !number.size))
        return 0;
    b->key.size = 0;
    buffer_add_bytes(&b->key, &name.size, sizeof name.size);
    buffer_add(&b->key, name);
    buffer_add(&b->key, number);
    uint32_t key = b->key.failed ? 0 : interner_add(&b->thread_keys, buffer_span(&b->key));
    if (!key || !array_extend(&b->key_threads, (size_t)key + 1))
        return builder_out_of_memory(b);
    uint32_t *thread = &b->key_threads.items[key];
    return *thread ? *thread : (*thread = builder_thread(b, name, number));
}

static int compare_labels(const void *left, const void *right)
{
    const struct label *a = left, *b = right;
    int order = span_compare(a->key, b->key);
    order = order ? order : span_compare(value_as_span(a->value), value_as_span(b->value));
    return order ? order : COMPARE(value_as_real(a->value), value_as_real(b->value));
}

uint32_t builder_labels(struct builder *b, struct label *labels, size_t count)
{
    if (b->failed || !count)
        return 0;
    qsort(labels, count, sizeof *labels, compare_labels);
    struct buffer *json = &b->key;
    json->size = 0;
    for (size_t i = 0; i < count; i++) {
        bool follows = i > 0 && span_equal(labels[i].key, labels[i - 1].key);
        bool goes_on = i + 1 < count && span_equal(labels[i].key, labels[i + 1].key);
        if (!builder_name_fits(b, labels[i].key) || !builder_name_fits(b, value_as_span(labels[i].value)))
            return 0;
        buffer_add_char(json, i ? ',' : '{');
        if (!follows) {
            text_add_json(json, labels[i].key);
            buffer_add_text(json, goes_on ? ":[" : ":");
        }
        if (value_is_number(labels[i].value))
            value_write_number(json, labels[i].value);
        else
            text_add_json(json, value_as_span(labels[i].value));
        buffer_add_text(json, follows && !goes_on ? "]" : "");
    }
    buffer_add_char(json, '}');
    uint32_t number = json->failed ? 0 : interner_add(&b->profile->label_sets, buffer_span(json));
    return number ? number : builder_out_of_memory(b);
}

/* Where the handle of an equal sample is kept. NULL when memory runs out. */
static uint32_t *equal_sample(struct builder *b, struct sample sample)
{
    if (!sample.thread && !sample.labels && !sample.cnode)
        return &b->profile->stacks.items[sample.stack].sample;
    uint32_t *context = map_slot(&b->contexts, map_pair(sample.thread, sample.labels));
    if (!context)
        return NULL;
    *context = *context ? *context : (uint32_t)b->contexts.count;
    return map_slot(&b->samples,
                    map_pair(sample.cnode ? sample.cnode | UINT32_C(1) << 31 : sample.stack, *context));
}

uint32_t builder_sample(struct builder *b, struct sample sample)
{
    struct profile *p = b->profile;
    if (sample.cnode)
        sample.stack = builder_node_stack(b, p->cnodes.items[sample.cnode].node);
    if (b->failed)
        return 0;
    uint32_t fresh = 0, *handle = p->is_ordered ? &fresh : equal_sample(b, sample);
    if (handle && *handle)
        return *handle;
    if (!builder_has_room(b, p->samples.count, "samples"))
        return 0;
    sample.has_time &= p->is_ordered;
    if (!handle || !array_add(&p->samples, sample))
        return builder_out_of_memory(b);
    return *handle = (uint32_t)p->samples.count - 1;
}

static void make_real(struct metric *metric)
{
    for (size_t i = 0; i < metric->costs.count; i++)
        metric->costs.items[i].real = (double)metric->costs.items[i].integer;
    metric->is_real = true;
}

static uint64_t common_divisor(uint64_t divisor, int64_t value)
{
    for (uint64_t other = value < 0 ? -(uint64_t)value : (uint64_t)value; divisor != 1 && other != divisor;) {
        if (!divisor)
            return other;
        uint64_t rest = other % divisor;
        if (!rest)
            break;
        other = divisor;
        divisor = rest;
    }
    return divisor;
}

static void overflow(struct builder *b, const struct metric *metric)
{
    (void)fail_overflow(&b->error, metric);
    builder_stop(b);
}

void builder_add(struct builder *b, uint32_t sample, uint32_t metric, struct value cost)
{
    if (b->failed || value_as_real(cost) == 0)
        return;
    struct metric *m = &b->profile->metrics.items[metric];
    if (cost.type == VALUE_REAL && !m->is_real)
        make_real(m);
    if (!m->is_real)
        m->divisor = common_divisor(m->divisor, cost.integer);
    if (!array_extend(&m->costs, (size_t)sample + 1))
        builder_out_of_memory(b);
    else if (!amount_add(&m->costs.items[sample], amount_of(cost, m->is_real), m->is_real))
        overflow(b, m);
}

uint32_t builder_call(struct builder *b, uint32_t caller, uint32_t callee, uint32_t line, uint32_t path)
{
    struct profile *p = b->profile;
    if (b->failed || !builder_has_room(b, p->calls.count, "calls"))
        return 0;
    path = path == p->functions.items[caller].file ? 0 : path;
    const uint32_t key[] = {caller, callee, line, path};
    uint32_t call = interner_add(&b->call_keys, (struct span){(const char *)key, sizeof key});
    if (!call ||
        (call == p->calls.count && !array_add(&p->calls, (struct call_site){caller, callee, line, path})))
        return builder_out_of_memory(b);
    return call;
}

void builder_call_count(struct builder *b, uint32_t call, int64_t count)
{
    if (b->failed || value_add(&b->profile->calls.items[call].count, value_integer(count)))
        return;
    (void)fail(&b->error, "the file is probably damaged; record it again",
               "a number of calls does not fit in 64 bits");
    builder_stop(b);
}

void builder_call_cost(struct builder *b, uint32_t call, uint32_t metric, struct value cost)
{
    struct metric *m = &b->profile->metrics.items[metric];
    if (b->failed)
        return;
    if (!array_extend(&m->call_costs, (size_t)call + 1))
        builder_out_of_memory(b);
    else if (!value_add(&m->call_costs.items[call], cost))
        overflow(b, m);
}

void builder_total(struct builder *b, uint32_t function, uint32_t metric, struct total total)
{
    struct metric *m = &b->profile->metrics.items[metric];
    if (b->failed || !array_extend(&m->totals, (size_t)function + 1)) {
        builder_out_of_memory(b);
        return;
    }
    struct given_total *given = &m->totals.items[function];
    /* Two functions that --rename made one may call each other, so their totals do not add up: their edges
     * decide. */
    bool is_second = given->is_given || given->total.kind == TOTAL_NONE;
    *given = is_second ? (struct given_total){.total.kind = TOTAL_NONE} : (struct given_total){total, true};
}
