/* The builder's benchmark cases, and the one table of what their units mean. */
#include "ingest/profile/building.h"

#include "schema/units.h"

#include <math.h>

/* No sum or square of such values overflows. */
#define LARGEST_RESULT 1e100

/* The number of a kind and two texts, or 0 when memory runs out. */
static uint32_t key_number(struct builder *b, struct interner *keys, char kind, struct span first,
                           struct span second)
{
    b->key.size = 0;
    buffer_add_char(&b->key, kind);
    buffer_add_bytes(&b->key, &first.size, sizeof first.size);
    buffer_add(&b->key, first);
    buffer_add(&b->key, second);
    return b->key.failed ? 0 : interner_add(keys, buffer_span(&b->key));
}

/* Where the handle of the case with these texts is kept, until the next call. NULL when memory runs out. */
static uint32_t *case_slot(struct builder *b, bool is_stored, struct span name, struct span package)
{
    uint32_t key = key_number(b, &b->case_keys, (char)is_stored, name, package);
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

/* ---- Units ---- */

static double nanoseconds_in(struct span unit)
{
    static const struct {
        const char *words;
        double nanoseconds;
    } others[] = {{"ps picoseconds", 1e-3},
                  {"min mins minute minutes Minutes", 60e9},
                  {"h hr hour hours Hours", 3600e9},
                  {"day days", 86400e9}};
    char spelled[16] = {0};
    unit = unit_spelling(unit);
    if (unit.size && unit.size < sizeof spelled)
        memcpy(spelled, unit.data, unit.size);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_is_among(unit, others[i].words))
            return others[i].nanoseconds;
    return (double)unit_nanoseconds(spelled);
}

/* How many of `words` the unit is, with a prefix such as k, Mi or giga or with none; 0 if it is another. */
static double count_in(struct span unit, const char *words)
{
    static const struct {
        const char *decimal, *binary;
    } prefixes[] = {{"k K kilo Kilo", "ki Ki kibi Kibi"},
                    {"M mega Mega", "Mi mebi Mebi"},
                    {"G giga Giga", "Gi gibi Gibi"},
                    {"T tera Tera", "Ti tebi Tebi"}};
    for (size_t size = 0; size <= strlen("kilo") && size < unit.size; size++) {
        if (!span_is_among(span_tail(unit, size), words))
            continue;
        if (!size)
            return 1;
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            bool is_binary = span_is_among(span_head(unit, size), prefixes[i].binary);
            if (is_binary || span_is_among(span_head(unit, size), prefixes[i].decimal))
                return pow(is_binary ? 1024 : 1000, (double)i + 1);
        }
    }
    return 0;
}

#define BYTES "B byte bytes Byte Bytes BYTES"
#define OPERATIONS "op ops Ops OPS iter iters iteration iterations it operation operations run runs"

struct meaning {
    struct span name, unit;
    double factor;
    enum better better; /* BETTER_BY_UNIT if the unit does not tell */
    bool is_timed;
};

static struct meaning meaning_of(struct span unit)
{
    static const struct {
        const char *words, *name, *unit;
    } rates[] = {{OPERATIONS, "throughput", "ops/s"},
                 {BYTES, "bytes_per_second", "bytes/s"},
                 {"b bit bits", "bits_per_second", "bits/s"},
                 {"elem elements item items", "items_per_second", "items/s"}};
    struct span above = span_is_caseless(unit, "hz") ? span_of("ops/s") : unit, below = {0};
    if (!span_split_last(above, "/", &above, &below))
        span_split_last(above, " per ", &above, &below);
    above = span_trim(above);
    below = span_trim(below);
    bool is_each = span_is_among(below, OPERATIONS);
    double per = nanoseconds_in(below), time = nanoseconds_in(above), bytes = count_in(above, BYTES);
    if ((is_each || !below.size) && time > 0)
        return (struct meaning){span_of("time"), span_of("nanoseconds"), time, BETTER_LOWER, true};
    if ((is_each || !below.size) && bytes > 0)
        return (struct meaning){span_of(is_each ? "alloc_space" : "size"), span_of("bytes"), bytes,
                                BETTER_LOWER};
    if (is_each && span_is(above, "allocs"))
        return (struct meaning){span_of("alloc_objects"), span_of("count"), 1, BETTER_LOWER};
    for (size_t i = 0; per > 0 && i < COUNT_OF(rates); i++) {
        double count = count_in(above, rates[i].words);
        if (count > 0)
            return (struct meaning){span_of(rates[i].name), span_of(rates[i].unit), count * 1e9 / per,
                                    BETTER_HIGHER, true};
    }
    /* Go's custom units: `p99-ns` and `ns/item` are times too, and follow the machine. */
    struct span stem, last = above;
    span_split_last(above, "-", &stem, &last);
    if (nanoseconds_in(last) > 0)
        return (struct meaning){unit, unit, 1, BETTER_LOWER, true};
    if (per > 0 || span_is_among(unit, "fps FPS rps RPS qps QPS tps TPS"))
        return (struct meaning){unit, unit, 1, BETTER_HIGHER, true};
    return (struct meaning){unit, unit, 1, is_each ? BETTER_LOWER : BETTER_BY_UNIT};
}

/* ---- Which way is better ---- */

/* Takes the next part of --better. `metric` is empty if it names none, and `way` BETTER_BY_UNIT if it is
 * malformed. */
static bool next_better(struct span *rest, struct span *metric, enum better *way)
{
    struct span word;
    if (!span_next(rest, ',', &word))
        return false;
    *metric = span_of("");
    span_split_last(word, "=", metric, &word);
    *metric = span_trim(*metric);
    *way = span_is_caseless(span_trim(word), "higher")  ? BETTER_HIGHER
           : span_is_caseless(span_trim(word), "lower") ? BETTER_LOWER
                                                        : BETTER_BY_UNIT;
    return true;
}

bool builder_check_better(const struct builder *b, struct error *err)
{
    enum better way;
    for (struct span rest = span_of(b->options->better), metric; next_better(&rest, &metric, &way);)
        if (way == BETTER_BY_UNIT)
            return fail(err,
                        "write --better higher, or name metrics, as in --better score=higher,misses=lower",
                        "--better: '%s' says neither higher nor lower", b->options->better);
    return true;
}

static enum better better_by_option(const struct builder *b, struct span name)
{
    enum better found = BETTER_BY_UNIT, way;
    for (struct span rest = span_of(b->options->better), metric; next_better(&rest, &metric, &way);)
        found = span_equal(metric, name) ? way : found;
    return found;
}

static struct result_scale make_scale(struct builder *b, struct span name, struct span unit,
                                      enum better given)
{
    struct meaning m = meaning_of(span_trim(unit));
    uint32_t handle = builder_metric(b, (struct metric_spec){name.size ? name : m.name, m.unit, METRIC_TIMED,
                                                             .is_memory = !m.is_timed, .lacks_totals = true});
    if (!handle)
        return (struct result_scale){0};
    struct metric *metric = &b->profile->metrics.items[handle];
    const enum better by_rank[] = {better_by_option(b, metric->spec.name), given, m.better,
                                   better_by_option(b, span_of(""))};
    enum better way = BETTER_BY_UNIT;
    for (size_t i = 0; way == BETTER_BY_UNIT && i < COUNT_OF(by_rank); i++)
        way = by_rank[i];
    metric->is_rate = way == BETTER_HIGHER;
    metric->is_assumed = way == BETTER_BY_UNIT;
    return (struct result_scale){handle, m.factor};
}

struct result_scale builder_result_metric(struct builder *b, struct span name, struct span unit,
                                          enum better better)
{
    if (!builder_name_fits(b, name) || !builder_name_fits(b, unit))
        return (struct result_scale){0};
    uint32_t key = key_number(b, &b->scale_keys, (char)better, name, unit);
    if (!key || !array_extend(&b->key_scales, (size_t)key + 1))
        return (struct result_scale){builder_out_of_memory(b)};
    struct result_scale *scale = &b->key_scales.items[key];
    return scale->metric ? *scale : (*scale = make_scale(b, name, unit, better));
}

/* ---- Measurements ---- */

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

void builder_finish_results(struct builder *b)
{
    const struct profile *p = b->profile;
    /* Results in which every case failed are worth keeping too. */
    if (p->metrics.count == 1)
        builder_result_metric(b, span_of(""), span_of("ns"), BETTER_LOWER);
    bool wants_higher = better_by_option(b, span_of("")) == BETTER_HIGHER;
    for (size_t i = 1; !b->failed && i < p->cases.count; i++) {
        const struct metric *first = &p->metrics.items[p->cases.items[i].first_metric];
        if (first->is_assumed)
            builder_warn(b, "cases for which lower is taken to be better, since no --better says");
        else if (wants_higher && first->spec.name.size && !first->is_rate &&
                 better_by_option(b, first->spec.name) == BETTER_BY_UNIT)
            builder_warn(b, "cases for which lower stays better, unless --better names their metric");
    }
    enum better way;
    for (struct span rest = span_of(b->options->better), metric; next_better(&rest, &metric, &way);)
        if (metric.size && !interner_find(&b->metric_names, metric))
            builder_warn(b, "metrics that --better names and the file lacks");
}
