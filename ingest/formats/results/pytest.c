/* pytest-benchmark's JSON. A round is a repetition, in seconds for one call. */
#include "ingest/formats/results/fields.h"

static const char hint[] = "record it with 'pytest --benchmark-json FILE'";

enum place {
    MACHINE = JSON_TOP + 1,
    FACT,
    CPU,
    CPU_COUNT,
    DATE,
    TESTS,
    TEST,
    /* Within a test */
    NAME,
    FULL_NAME,
    STATS,
    MEDIAN,
    ROUNDS,
    ITERATIONS,
    DATA,
    ROUND,
    PLACES
};

static const struct json_rule rules[] = {
    {JSON_TOP, "machine_info", JSON_OBJECT, MACHINE},
    {MACHINE, JSON_EVERY_KEY, JSON_ANY, FACT},
    {FACT, "brand", JSON_ANY, CPU},
    {FACT, "brand_raw", JSON_ANY, CPU},
    {FACT, "count", JSON_ANY, CPU_COUNT},
    {JSON_TOP, "datetime", JSON_TEXT, DATE},
    {JSON_TOP, "benchmarks", JSON_ARRAY, TESTS},
    {TESTS, NULL, JSON_OBJECT, TEST},
    {TEST, "name", JSON_TEXT, NAME},
    {TEST, "fullname", JSON_TEXT, FULL_NAME},
    {TEST, "stats", JSON_OBJECT, STATS},
    {STATS, "median", JSON_NUMBER, MEDIAN},
    {STATS, "rounds", JSON_INTEGER, ROUNDS},
    {STATS, "iterations", JSON_INTEGER, ITERATIONS},
    {STATS, "data", JSON_ARRAY, DATA},
    {DATA, NULL, JSON_NUMBER, ROUND},
};

struct pytest {
    struct builder *out;
    struct field fields[PLACES]; /* FACT has the key. */
    bool has_test;
};

static int pytest_bid(struct span head)
{
    return json_has(head, "machine_info.python_version") || json_has(head, "benchmarks.*.fullname")
               ? BID_CERTAIN
               : BID_NONE;
}

static bool take_key(void *context, int place, struct span key, struct error *err)
{
    return field_set(&((struct pytest *)context)->fields[place], value_span(key), err);
}

static bool ignores(const void *context, int place)
{
    return place == FACT && !span_is(field_text(&((const struct pytest *)context)->fields[FACT]), "cpu");
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct pytest *p = context;
    if (place == ROUND)
        return field_add(&p->fields[DATA], value_as_real(value), err);
    if (place > TEST)
        return field_set(&p->fields[place], value, err);
    if (place == DATE)
        tell_time(p->out, value_as_span(value));
    else if (value.type != VALUE_TEXT || value.size)
        builder_fact(p->out, place == CPU_COUNT ? "num_cpus" : field_text(&p->fields[FACT]).data, value);
    return true;
}

/* "test_x.py::TestClass". A parameter in the name may have "::" too. */
static struct span package_of(struct span full_name, struct span name)
{
    if (full_name.size >= name.size && span_equal(span_tail(full_name, full_name.size - name.size), name))
        full_name.size -= name.size;
    span_chop(&full_name, "::");
    return full_name;
}

static bool end_test(struct pytest *p, struct error *err)
{
    const struct field *f = p->fields;
    if (!field_require(&f[NAME], "name", hint, err) || !field_require(&f[MEDIAN], "median", hint, err))
        return false;
    struct span name = field_text(&f[NAME]);
    size_t rounds = f[DATA].numbers.count;
    if (rounds && f[ROUNDS].value.type != VALUE_NULL && f[ROUNDS].value.integer != (int64_t)rounds)
        return fail(err, hint, "'%.*s' has %lld rounds, but %zu times in \"data\"", SPAN_SHOWN(name),
                    (long long)f[ROUNDS].value.integer, rounds);
    uint32_t handle = builder_case(p->out, name, package_of(field_text(&f[FULL_NAME]), name));
    struct result_scale time = builder_result_metric(p->out, span_of(""), span_of("s"), BETTER_BY_UNIT);
    for (size_t i = 0; i < rounds; i++)
        builder_result(p->out, handle, time, f[DATA].numbers.items[i], value_as_integer(f[ITERATIONS].value));
    if (!rounds) {
        builder_result(p->out, handle, time, value_as_real(f[MEDIAN].value), 0);
        warn_of_summary(p->out);
    }
    fields_clear(&p->fields[NAME], PLACES - NAME);
    return p->has_test = true;
}

static bool end(void *context, int place, struct error *err)
{
    struct pytest *p = context;
    if (place == TEST)
        return end_test(p, err);
    return place != JSON_TOP || p->has_test ||
           fail(err, "see pytest's own output: it leaves out those that failed", "the file has no benchmark");
}

static bool pytest_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules,
                                                COUNT_OF(rules),
                                                hint,
                                                place_pass,
                                                end,
                                                take,
                                                ignores,
                                                .take_key = take_key,
                                                .has_non_finite = true};
    struct pytest p = {out};
    bool ok = json_read(in, &grammar, &p, err);
    fields_free(p.fields, PLACES);
    return ok;
}

const struct reader pytest_benchmark_reader = {
    .name = "pytest-benchmark", .bid = pytest_bid, .read = pytest_read};
