/* The builder's benchmark cases, and the one table of what their units mean. */
#include "ingest/profile/building.h"

#include "schema/support/quantile.h"
#include "schema/units.h"

#include <math.h>

/* No sum or square of such values overflows. */
#define LARGEST_RESULT 1e100

/* Where the handle of the case with these texts is kept, until the next call. NULL when memory runs out. */
static uint32_t *case_slot(struct builder *b, bool is_stored, struct span name, struct span package)
{
    b->key.size = 0;
    buffer_format(&b->key, "%d %zu ", is_stored, name.size);
    buffer_add(&b->key, name);
    buffer_add(&b->key, package);
    uint32_t key = b->key.failed ? 0 : interner_add(&b->case_keys, buffer_span(&b->key));
    return key && array_extend(&b->key_cases, (size_t)key + 1) ? &b->key_cases.items[key] : NULL;
}

uint32_t builder_case(struct builder *b, struct span name, struct span package)
{
    struct profile *p = b->profile;
    if (!builder_name_fits(b, name) || !builder_name_fits(b, package))
        return 0;
    uint32_t *slot = array_extend(&p->cases, 1) ? case_slot(b, false, name, package) : NULL;
    if (!slot || *slot)
        return slot ? *slot : builder_out_of_memory(b);
    size_t as_given = (size_t)(slot - b->key_cases.items);
    struct result_case made = {builder_stored_name(b, name), builder_keep_text(b, package)};
    if (b->failed || !(slot = case_slot(b, true, made.name, made.package)) ||
        (!*slot && !array_add(&p->cases, made)))
        return builder_out_of_memory(b);
    *slot = *slot ? *slot : (uint32_t)p->cases.count - 1;
    return b->key_cases.items[as_given] = *slot;
}

void builder_case_outcome(struct builder *b, uint32_t handle, enum case_outcome outcome, struct span message)
{
    enum { LONGEST_MESSAGE = 1000 };
    if (b->failed || outcome <= b->profile->cases.items[handle].outcome)
        return;
    struct result_case *c = &b->profile->cases.items[handle];
    c->outcome = outcome;
    c->message = builder_keep_text(
        b, span_trim(span_head(message, message.size < LONGEST_MESSAGE ? message.size : LONGEST_MESSAGE)));
}

static double nanoseconds_in(struct span unit)
{
    static const struct {
        const char *words;
        double nanoseconds;
    } others[] = {{"ps picoseconds", 1e-3}, {"m min mins minutes", 60e9}, {"hr hours", 3600e9}};
    char spelled[16] = {0};
    unit = unit_spelling(unit);
    if (unit.size && unit.size < sizeof spelled)
        memcpy(spelled, unit.data, unit.size);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_is_among(unit, others[i].words))
            return others[i].nanoseconds;
    return (double)unit_nanoseconds(spelled);
}

static double bytes_in(struct span unit)
{
    static const char *const prefixes[] = {"k", "m", "g", "t"};
    if (span_is(unit, "B") || span_is(unit_spelling(unit), "bytes"))
        return 1;
    bool is_binary = span_chop(&unit, "iB");
    for (size_t i = 0;
         (is_binary || span_ends(unit, "B")) && unit.size == 2 - (size_t)is_binary && i < COUNT_OF(prefixes);
         i++)
        if (span_is_caseless(span_head(unit, 1), prefixes[i]))
            return pow(is_binary ? 1024 : 1000, (double)i + 1);
    return 0;
}

static bool is_operation(struct span word)
{
    return span_is_among(word, "op ops iter iters iteration iterations it operation operations run runs");
}

struct meaning {
    struct span name, unit;
    double factor;
    bool is_rate, is_timed;
};

static struct meaning meaning_of(struct span unit)
{
    struct span above = unit, below = {0};
    span_split_last(unit, "/", &above, &below);
    above = span_trim(above);
    below = span_trim(below);
    double per = nanoseconds_in(below);
    bool is_each = !below.size || is_operation(below);
    if (is_each && nanoseconds_in(above) > 0)
        return (struct meaning){span_of("time"), span_of("nanoseconds"), nanoseconds_in(above), false, true};
    if (is_each && bytes_in(above) > 0)
        return (struct meaning){span_of(below.size ? "alloc_space" : "size"), span_of("bytes"),
                                bytes_in(above)};
    if (below.size && is_each && span_is(above, "allocs"))
        return (struct meaning){span_of("alloc_objects"), span_of("count"), 1};
    if ((per > 0 && is_operation(above)) || span_is_caseless(unit, "hz"))
        return (struct meaning){span_of("throughput"), span_of("ops/s"), per > 0 ? 1e9 / per : 1, true, true};
    if (per > 0 && bytes_in(above) > 0)
        return (struct meaning){span_of("bytes_per_second"), span_of("bytes/s"), bytes_in(above) * 1e9 / per,
                                true, true};
    /* Go's custom units: `p99-ns` and `ns/item` are times too, and follow the machine. */
    struct span stem, last = above;
    span_split_last(above, "-", &stem, &last);
    bool is_rate = per > 0 || span_is_among(unit, "fps FPS rps RPS qps QPS tps TPS");
    return (struct meaning){unit, unit, 1, is_rate, is_rate || nanoseconds_in(last) > 0};
}

struct result_scale builder_result_metric(struct builder *b, struct span name, struct span unit,
                                          enum better better)
{
    struct meaning m = meaning_of(span_trim(unit));
    bool is_rate = better == BETTER_BY_UNIT ? m.is_rate : better == BETTER_HIGHER;
    uint32_t metric = builder_metric(b, (struct metric_spec){name.size ? name : m.name, m.unit, METRIC_TIMED,
                                                             .is_memory = !m.is_timed, .lacks_totals = true});
    if (metric)
        b->profile->metrics.items[metric].is_rate = is_rate;
    return (struct result_scale){metric, m.factor};
}

void builder_result(struct builder *b, uint32_t handle, struct result_scale scale, double value,
                    int64_t iterations)
{
    struct profile *p = b->profile;
    if (b->failed || !builder_has_room(b, p->results.count, "results"))
        return;
    struct result_case *c = &p->cases.items[handle];
    struct result result = {scale.metric, handle, (uint32_t)p->results.count, value * scale.factor,
                            iterations > 0 ? iterations : 0};
    c->first_metric = c->first_metric ? c->first_metric : scale.metric;
    if (!(fabs(result.value) < LARGEST_RESULT)) {
        (void)fail(&b->error, "run the benchmark again, or take that case out",
                   "the %s of '%.200s' is %g, which is no measurement",
                   p->metrics.items[scale.metric].spec.name.data, c->name.data, value);
        builder_stop(b);
    } else if (!array_add(&p->results, result)) {
        builder_out_of_memory(b);
    }
}

static int compare_results(const void *left, const void *right)
{
    const struct result *a = left, *b = right;
    int order = COMPARE(a->metric, b->metric);
    order = order ? order : COMPARE(a->case_handle, b->case_handle);
    return order ? order : COMPARE(a->order, b->order);
}

bool profile_add_up_results(struct profile *p)
{
    size_t kept = 0;
    for (size_t i = 0; i < p->results.count; i++)
        if (p->cases.items[p->results.items[i].case_handle].outcome != CASE_FAILED)
            p->results.items[kept++] = p->results.items[i];
    p->results.count = kept;
    array_sort(&p->results, compare_results);
    for (size_t i = 1; i < p->metrics.count; i++)
        p->metrics.items[i].total = value_integer(0);
    ARRAY(double) values = {0};
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < kept; first = end) {
        const struct result *r = &p->results.items[first];
        for (values.count = 0; ok && end < kept && p->results.items[end].metric == r->metric &&
                               p->results.items[end].case_handle == r->case_handle;
             end++)
            ok = array_add(&values, p->results.items[end].value);
        struct median median = {first, end, quantile(values.items, values.count, 0.5)};
        struct metric *m = &p->metrics.items[r->metric];
        struct result_case *c = &p->cases.items[r->case_handle];
        m->total = value_real(value_as_real(m->total) + median.value);
        m->is_primary |= c->first_metric == r->metric;
        c->outcome = CASE_OK;
        c->message = span_of("");
        ok = ok && array_add(&p->medians, median);
    }
    for (size_t i = 1; i < p->cases.count; i++)
        if (!p->cases.items[i].first_metric && p->cases.items[i].outcome == CASE_OK)
            p->cases.items[i].outcome = CASE_SKIPPED;
    free(values.items);
    return ok;
}
