/* JMH's JSON. Each measured iteration of each fork is a repetition. The mode stands in the place of a
 * package, so a benchmark has one name in every mode, and a case in each. */
#include "ingest/formats/results/fields.h"

#include <math.h>

static const char hint[] = "record it with '-rf json -rff FILE'";

enum place {
    RUN = JSON_TOP + 1,
    PARAMS,
    PARAM,
    SECONDARIES,
    METRIC,
    BENCHMARK,
    MODE,
    /* Within a metric */
    SCORE,
    UNIT,
    FORKS,
    FORK,
    RAW,
    HISTOGRAM_FORKS,
    HISTOGRAM_FORK,
    HISTOGRAM,
    BIN,
    BIN_ITEM,
    FIRST_FACT
};

#define FACT(number, key)                                                                                    \
    {                                                                                                        \
        RUN, key, JSON_TEXT | JSON_NUMBER, FIRST_FACT + (number)                                             \
    }

/* The facts come first, so that a place finds its key. A score that is not finite is a text. */
static const struct json_rule rules[] = {
    FACT(0, "jmhVersion"),
    FACT(1, "jdkVersion"),
    FACT(2, "vmName"),
    FACT(3, "vmVersion"),
    FACT(4, "jvm"),
    {JSON_TOP, NULL, JSON_OBJECT, RUN},
    {RUN, "benchmark", JSON_TEXT, BENCHMARK},
    {RUN, "mode", JSON_TEXT, MODE},
    {RUN, "params", JSON_OBJECT, PARAMS},
    {PARAMS, JSON_EVERY_KEY, JSON_TEXT, PARAM},
    {RUN, "primaryMetric", JSON_OBJECT, METRIC},
    {RUN, "secondaryMetrics", JSON_OBJECT, SECONDARIES},
    {SECONDARIES, JSON_EVERY_KEY, JSON_OBJECT, METRIC},
    {METRIC, "score", JSON_NUMBER | JSON_TEXT, SCORE},
    {METRIC, "scoreUnit", JSON_TEXT, UNIT},
    {METRIC, "rawData", JSON_ARRAY, FORKS},
    {FORKS, NULL, JSON_ARRAY, FORK},
    {FORK, NULL, JSON_NUMBER | JSON_TEXT, RAW},
    {METRIC, "rawDataHistogram", JSON_ARRAY, HISTOGRAM_FORKS},
    {HISTOGRAM_FORKS, NULL, JSON_ARRAY, HISTOGRAM_FORK},
    {HISTOGRAM_FORK, NULL, JSON_ARRAY, HISTOGRAM},
    {HISTOGRAM, NULL, JSON_ARRAY, BIN},
    {BIN, NULL, JSON_NUMBER, BIN_ITEM},
};

struct figure {
    uint32_t name, unit; /* in `texts`; the primary metric has no name */
    double value;
    int64_t samples;
};

struct jmh {
    struct builder *out;
    struct field fields[FIRST_FACT];
    struct buffer params, name;
    struct interner texts;
    ARRAY(struct figure) figures; /* of this run */
    size_t first_figure;          /* of this metric */
    uint32_t secondary, primary_unit;
    double sum, samples; /* of this histogram */
    struct tally names;
};

static int jmh_bid(struct span head)
{
    return json_has(head, "*.jmhVersion") || json_has(head, "*.primaryMetric") ? BID_CERTAIN : BID_NONE;
}

static bool add_figure(struct jmh *j, double value, int64_t samples, struct error *err)
{
    return array_add(&j->figures, (struct figure){j->secondary, 0, value, samples}) || fail_memory(err);
}

static bool take_key(void *context, int place, struct span key, struct error *err)
{
    struct jmh *j = context;
    if (place == PARAM) {
        buffer_add_char(&j->params, '/');
        buffer_add(&j->params, key);
        buffer_add_char(&j->params, '=');
        return true;
    }
    span_skip(&key, "\xc2\xb7"); /* Before version 1.37, a profiler's names start with a middle dot. */
    return (j->secondary = interner_add(&j->texts, key)) || fail_memory(err);
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct jmh *j = context;
    if ((place == RAW || place == SCORE) && value.type == VALUE_TEXT &&
        !span_is_among(value_as_span(value), "NaN +INF -INF"))
        return fail(err, hint, "the score '%.*s' is not a number", SPAN_SHOWN(value_as_span(value)));
    if (place == RAW)
        return add_figure(j, value_is_number(value) ? value_as_real(value) : NAN, 0, err);
    if (place == BIN_ITEM)
        return field_add(&j->fields[BIN], value_as_real(value), err);
    if (place == PARAM)
        buffer_add(&j->params, value_as_span(value));
    else if (place >= FIRST_FACT)
        builder_fact(j->out, rules[place - FIRST_FACT].key, value);
    else
        return field_set(&j->fields[place], value, err);
    return true;
}

static bool end_bin(struct jmh *j, struct error *err)
{
    struct field *bin = &j->fields[BIN];
    if (bin->numbers.count != 2 || bin->numbers.items[1] < 0 || j->samples + bin->numbers.items[1] > 0x1p53)
        return fail(err, hint, "an item of \"rawDataHistogram\" should be a time and a count");
    j->sum += bin->numbers.items[0] * bin->numbers.items[1];
    j->samples += bin->numbers.items[1];
    bin->numbers.count = 0;
    return true;
}

/* JMH scores an iteration by the mean of its samples. */
static bool end_histogram(struct jmh *j, struct error *err)
{
    bool ok = j->samples == 0 || add_figure(j, j->sum / j->samples, (int64_t)j->samples, err);
    j->sum = j->samples = 0;
    return ok;
}

static bool end_metric(struct jmh *j, struct error *err)
{
    struct span unit_text = field_text(&j->fields[UNIT]);
    if (!field_require(&j->fields[SCORE], "score", hint, err) ||
        !field_require(&j->fields[UNIT], "scoreUnit", hint, err))
        return false;
    uint32_t unit = interner_add(&j->texts, unit_text);
    if (!unit)
        return fail_memory(err);
    if (span_is(unit_text, "---")) { /* A profiler that only prints a report. */
        j->figures.count = j->first_figure;
    } else if (j->figures.count == j->first_figure && value_is_number(j->fields[SCORE].value)) {
        if (!add_figure(j, value_as_real(j->fields[SCORE].value), 0, err))
            return false;
        if (!j->secondary)
            warn_of_summary(j->out);
    }
    for (; j->first_figure < j->figures.count; j->first_figure++)
        j->figures.items[j->first_figure].unit = unit;
    j->primary_unit = j->secondary ? j->primary_unit : unit;
    j->secondary = 0;
    fields_clear(&j->fields[SCORE], FIRST_FACT - SCORE);
    return true;
}

static struct result_scale scale_of(struct jmh *j, struct figure figure)
{
    struct span name = interner_get(&j->texts, figure.name), unit = interner_get(&j->texts, figure.unit);
    if (span_is(name, "gc.alloc.rate.norm"))
        return builder_result_metric(j->out, span_of(""), unit, BETTER_LOWER);
    if (span_starts(name, "gc.")) /* Its megabyte has 1024 * 1024 bytes. */
        return builder_result_metric(j->out, name, span_is(unit, "MB/sec") ? span_of("MiB/s") : unit,
                                     BETTER_LOWER);
    /* The methods of a group are rates in one mode and times in the others, and a metric has one unit. */
    j->name.size = 0;
    buffer_add(&j->name, name);
    buffer_add_text(&j->name, name.size && span_starts(unit, "ops/") ? "_per_second" : "");
    return builder_result_metric(j->out, buffer_span(&j->name), unit, BETTER_BY_UNIT);
}

/* The primary metric is told first. */
static void tell_figures(struct jmh *j, uint32_t handle, bool are_primary)
{
    size_t told = 0;
    for (size_t i = 0; i < j->figures.count; i++) {
        struct figure figure = j->figures.items[i];
        if (are_primary == (figure.name != 0))
            continue;
        if (isnan(figure.value)) {
            builder_skip(j->out, "values that are no numbers");
            continue;
        }
        builder_result(j->out, handle, scale_of(j, figure), figure.value, figure.samples);
        told++;
    }
    if (are_primary && !told)
        builder_case_outcome(j->out, handle, CASE_FAILED, span_of("its score is not a number"));
}

static bool end_run(struct jmh *j, struct error *err)
{
    uint32_t handle;
    if (!field_require(&j->fields[BENCHMARK], "benchmark", hint, err) ||
        !field_require(&j->fields[MODE], "mode", hint, err) ||
        (!j->primary_unit && !field_require(&j->fields[METRIC], "primaryMetric", hint, err)))
        return false;
    j->name.size = 0;
    buffer_add(&j->name, field_text(&j->fields[BENCHMARK]));
    buffer_add(&j->name, buffer_span(&j->params));
    if (!case_apart(j->out, &j->names, &j->name, field_text(&j->fields[MODE]), &handle, err))
        return false;
    tell_figures(j, handle, true);
    tell_figures(j, handle, false);
    fields_clear(j->fields, FIRST_FACT);
    j->params.size = j->figures.count = j->first_figure = j->primary_unit = 0;
    return (!j->params.failed && !j->name.failed) || fail_memory(err);
}

static bool end(void *context, int place, struct error *err)
{
    struct jmh *j = context;
    switch (place) {
    case BIN:
        return end_bin(j, err);
    case HISTOGRAM:
        return end_histogram(j, err);
    case METRIC:
        return end_metric(j, err);
    case SECONDARIES:
        j->secondary = 0;
        return true;
    case RUN:
        return end_run(j, err);
    case JSON_TOP:
        return j->names.counts.count || fail(err, "see JMH's own output: it leaves out those that failed",
                                             "the file has no benchmark");
    default:
        return true;
    }
}

static bool jmh_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules),     hint, place_pass, end,
                                                take,  .take_key = take_key};
    struct jmh j = {out};
    bool ok = json_read(in, &grammar, &j, err);
    fields_free(j.fields, FIRST_FACT);
    buffer_free(&j.params);
    buffer_free(&j.name);
    interner_free(&j.texts);
    free(j.figures.items);
    tally_free(&j.names);
    return ok;
}

const struct reader jmh_reader = {.name = "jmh", .bid = jmh_bid, .read = jmh_read};
