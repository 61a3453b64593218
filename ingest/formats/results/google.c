/* Google Benchmark's JSON. A row is a repetition or an aggregate of several, and its counters stand among its
 * own keys. */
#include "ingest/formats/results/fields.h"

static const char hint[] = "record it with --benchmark_out=FILE --benchmark_out_format=json";

enum place { CONTEXT = JSON_TOP + 1, FACT, ROWS, ROW, CELL };

static const struct json_rule rules[] = {
    {JSON_TOP, "context", JSON_OBJECT, CONTEXT}, {CONTEXT, JSON_EVERY_KEY, JSON_ANY, FACT},
    {JSON_TOP, "benchmarks", JSON_ARRAY, ROWS},  {ROWS, NULL, JSON_OBJECT, ROW},
    {ROW, JSON_EVERY_KEY, JSON_ANY, CELL},
};

/* A row's own keys, in the order of `keys`: texts, then numbers. */
enum key {
    NAME,
    RUN_NAME,
    RUN_TYPE,
    AGGREGATE_NAME,
    TIME_UNIT,
    ERROR_OCCURRED,
    ERROR_MESSAGE,
    SKIPPED,
    SKIP_MESSAGE,
    FIRST_NUMBER,
    FAMILY = FIRST_NUMBER,
    INSTANCE,
    REPETITIONS,
    REPETITION,
    THREADS,
    ITERATIONS,
    REAL_TIME,
    CPU_TIME,
    KEYS
};

static const char *const keys[KEYS] = {"name",
                                       "run_name",
                                       "run_type",
                                       "aggregate_name",
                                       "time_unit",
                                       "error_occurred",
                                       "error_message",
                                       "skipped",
                                       "skip_message",
                                       "family_index",
                                       "per_family_instance_index",
                                       "repetitions",
                                       "repetition_index",
                                       "threads",
                                       "iterations",
                                       "real_time",
                                       "cpu_time"};

/* A case's figures are those of the best kind of row that it has. */
enum kind { OTHER_AGGREGATE, MEAN, MEDIAN, MEASURED };

struct instance {
    uint32_t handle;
    enum kind best;
};

struct counter {
    uint32_t name; /* in `counter_names` */
    struct value value;
};

struct summary {
    uint32_t instance;
    enum kind kind;
    struct result_scale scale;
    double value;
};

struct google {
    struct builder *out;
    struct field key, row[KEYS];
    ARRAY(struct counter) counters;
    struct interner counter_names, instance_keys;
    ARRAY(struct instance) instances; /* by number in instance_keys */
    ARRAY(struct summary) summaries;
    struct tally names;
    struct buffer name;
};

static int google_bid(struct span head)
{
    return (json_has(head, "context.num_cpus") && json_has(head, "context.library_build_type")) ||
                   json_has(head, "benchmarks.*.real_time")
               ? BID_CERTAIN
               : BID_NONE;
}

static bool take_key(void *context, int place, struct span key, struct error *err)
{
    (void)place;
    return field_set(&((struct google *)context)->key, value_span(key), err);
}

/* A counter may be called like one of the row's own keys, which comes first. */
static bool take(void *context, int place, struct value value, struct error *err)
{
    struct google *g = context;
    struct span key = field_text(&g->key);
    if (place == FACT) {
        if (span_is(key, "date"))
            tell_time(g->out, value_as_span(value));
        else
            builder_fact(g->out, key.data, value);
        return true;
    }
    bool is_number = value_is_number(value);
    for (size_t i = is_number ? FIRST_NUMBER : 0; i < (is_number ? KEYS : FIRST_NUMBER); i++)
        if (g->row[i].value.type == VALUE_NULL && key.data[0] == keys[i][0] && span_is(key, keys[i]))
            return field_set(&g->row[i], value, err);
    if (!is_number && span_is_among(key, "label aggregate_unit big_o"))
        return true;
    struct counter counter = {interner_add(&g->counter_names, key), is_number ? value : value_null()};
    return (counter.name && array_add(&g->counters, counter)) || fail_memory(err);
}

/* Also gives the case's name. Before version 1.5, only a suffix of the name marks an aggregate. */
static enum kind kind_of_row(const struct google *g, struct span *name)
{
    struct span aggregate = field_text(&g->row[AGGREGATE_NAME]), type = field_text(&g->row[RUN_TYPE]);
    struct span stem, last;
    *name = field_text(&g->row[NAME]);
    if (!span_is(type, "iteration") && span_split_last(*name, "_", &stem, &last) &&
        span_is_among(last, "mean median stddev cv BigO RMS")) {
        *name = stem;
        aggregate = aggregate.size ? aggregate : last;
    }
    if (field_text(&g->row[RUN_NAME]).size)
        *name = field_text(&g->row[RUN_NAME]);
    return span_is(aggregate, "median")                   ? MEDIAN
           : span_is(aggregate, "mean")                   ? MEAN
           : aggregate.size || span_is(type, "aggregate") ? OTHER_AGGREGATE
                                                          : MEASURED;
}

/* Two benchmarks may be registered under one name. */
static bool find_instance(struct google *g, struct span name, uint32_t *number, struct error *err)
{
    const int64_t indexes[] = {value_as_integer(g->row[FAMILY].value),
                               value_as_integer(g->row[INSTANCE].value)};
    g->name.size = 0;
    buffer_add(&g->name, name);
    buffer_add_bytes(&g->name, indexes, sizeof indexes);
    *number = g->name.failed ? 0 : interner_add(&g->instance_keys, buffer_span(&g->name));
    if (!*number || !array_extend(&g->instances, (size_t)*number + 1))
        return fail_memory(err);
    g->name.size = name.size;
    uint32_t *handle = &g->instances.items[*number].handle;
    return *handle || case_apart(g->out, &g->names, &g->name, span_of(""), handle, err);
}

/* The file does not say which counters are rates. */
static struct result_scale counter_scale(struct builder *out, struct span name)
{
    static const struct {
        const char *counters, *metric, *unit;
    } known[] = {{"bytes_per_second", NULL, "bytes/s"},
                 {"items_per_second", NULL, "items/s"},
                 {"allocs_per_iter", "", "allocs/op"},
                 {"max_bytes_used total_allocated_bytes net_heap_growth", NULL, "bytes"},
                 {"time", "time_counter", "count"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (span_is_among(name, known[i].counters))
            return builder_result_metric(out, known[i].metric ? span_of(known[i].metric) : name,
                                         span_of(known[i].unit), BETTER_BY_UNIT);
    bool is_rate = span_ends(name, "_per_second") || span_ends(name, "/s");
    return builder_result_metric(out, name, span_of(is_rate ? "1/s" : "count"), BETTER_BY_UNIT);
}

static bool add_figure(struct google *g, struct summary figure, struct error *err)
{
    if (figure.kind != MEASURED)
        return array_add(&g->summaries, figure) || fail_memory(err);
    builder_result(g->out, g->instances.items[figure.instance].handle, figure.scale, figure.value,
                   value_as_integer(g->row[ITERATIONS].value));
    return true;
}

static bool add_figures(struct google *g, uint32_t instance, enum kind kind, struct error *err)
{
    struct span unit = field_text(&g->row[TIME_UNIT]);
    if (!field_require(&g->row[REAL_TIME], "real_time", hint, err) ||
        !field_require(&g->row[TIME_UNIT], "time_unit", hint, err))
        return false;
    if (!span_is_among(unit, "ns us ms s"))
        return fail(err, hint, "the \"time_unit\" is '%.*s', not ns, us, ms or s", SPAN_SHOWN(unit));
    bool ok = true;
    for (size_t key = REAL_TIME; ok && key <= CPU_TIME && g->row[key].value.type != VALUE_NULL; key++) {
        struct result_scale scale =
            builder_result_metric(g->out, span_of(key == CPU_TIME ? "cpu_time" : ""), unit, BETTER_BY_UNIT);
        ok = add_figure(g, (struct summary){instance, kind, scale, value_as_real(g->row[key].value)}, err);
    }
    for (size_t i = 0; ok && i < g->counters.count; i++) {
        struct counter c = g->counters.items[i];
        if (c.value.type == VALUE_NULL) {
            builder_skip(g->out, "values that are no numbers");
            continue;
        }
        struct result_scale scale = counter_scale(g->out, interner_get(&g->counter_names, c.name));
        ok = add_figure(g, (struct summary){instance, kind, scale, value_as_real(c.value)}, err);
    }
    return ok;
}

static bool end_row(struct google *g, struct error *err)
{
    struct span name;
    enum kind kind = kind_of_row(g, &name);
    uint32_t number;
    if (!field_require(&g->row[NAME], "name", hint, err))
        return false;
    if (kind == OTHER_AGGREGATE)
        return true;
    if (!find_instance(g, name, &number, err))
        return false;
    struct instance *instance = &g->instances.items[number];
    if (span_is(field_text(&g->row[ERROR_OCCURRED]), "true")) {
        builder_case_outcome(g->out, instance->handle, CASE_FAILED, field_text(&g->row[ERROR_MESSAGE]));
    } else if (span_is(field_text(&g->row[SKIPPED]), "true")) {
        builder_case_outcome(g->out, instance->handle, CASE_SKIPPED, field_text(&g->row[SKIP_MESSAGE]));
    } else if (kind >= instance->best) {
        instance->best = kind;
        return add_figures(g, number, kind, err);
    }
    return true;
}

static bool tell_summaries(struct google *g, struct error *err)
{
    for (size_t i = 0; i < g->summaries.count; i++) {
        struct summary s = g->summaries.items[i];
        if (s.kind == g->instances.items[s.instance].best)
            builder_result(g->out, g->instances.items[s.instance].handle, s.scale, s.value, 0);
    }
    for (size_t i = 1; i < g->instances.count; i++)
        if (g->instances.items[i].best == MEAN || g->instances.items[i].best == MEDIAN)
            warn_of_summary(g->out);
    return g->instances.count ||
           fail(err, "check that --benchmark_filter matches some", "the file has no benchmark");
}

static bool end(void *context, int place, struct error *err)
{
    struct google *g = context;
    if (place != ROW)
        return place != JSON_TOP || tell_summaries(g, err);
    bool ok = end_row(g, err);
    fields_clear(g->row, KEYS);
    g->counters.count = 0;
    return ok;
}

static bool google_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {
        rules, COUNT_OF(rules), hint, place_pass, end, take, .take_key = take_key, .has_non_finite = true};
    struct google g = {out};
    bool ok = json_read(in, &grammar, &g, err);
    fields_free(&g.key, 1);
    fields_free(g.row, KEYS);
    free(g.counters.items);
    interner_free(&g.counter_names);
    interner_free(&g.instance_keys);
    free(g.instances.items);
    free(g.summaries.items);
    tally_free(&g.names);
    buffer_free(&g.name);
    return ok;
}

const struct reader google_benchmark_reader = {
    .name = "google-benchmark", .bid = google_bid, .read = google_read};
