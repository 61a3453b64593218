#include "ingest/formats/otlp/profiles.h"

#include "ingest/formats/pprof/conventions.h"
#include "schema/support/limits.h"
#include "schema/units.h"

/* A sample type. The builder hears of it at its first sample, so that the first with one is the default. */
struct otlp_metric {
    struct metric_spec spec;
    uint32_t handle;
};

/* Sample's fields were renumbered in 1.10, and nothing in a file names its version. */
static const struct numbering {
    unsigned attributes, link, values;
} numberings[] = {{SAMPLE_ATTRIBUTES, SAMPLE_LINK, SAMPLE_VALUES}, {3, 4, 2}};

/* A message that is being added. */
struct adding {
    struct otlp *file;
    struct otlp_message message;
    const struct numbering *numbering;
    struct span misfits[COUNT_OF(numberings)]; /* the first sample that does not fit each, if any */
    bool has_times;
};

typedef bool visitor(struct adding *a, struct span bytes);

/* Calls `on_resource` for each resource, and then `on_profile` for each of its profiles. */
static bool visit(struct adding *a, visitor *on_resource, visitor *on_profile)
{
    const struct otlp_message *m = &a->message;
    struct otlp_fields fields;
    for (struct span data = m->whole, resources; otlp_next(&data, DATA_RESOURCES, &resources);) {
        if (!otlp_decode(m, OTLP_RESOURCES, resources, &fields) ||
            (on_resource && !on_resource(a, fields.bytes[RESOURCES_RESOURCE])))
            return false;
        for (struct span scope; otlp_next(&resources, RESOURCES_SCOPES, &scope);) {
            if (!otlp_decode(m, OTLP_SCOPE, scope, &fields))
                return false;
            for (struct span profile; !builder_failed(m->out) && otlp_next(&scope, SCOPE_PROFILES, &profile);)
                if (!on_profile(a, profile))
                    return false;
        }
    }
    return true;
}

/* ---- Which version ---- */

static bool fits(const struct otlp_message *m, const struct numbering *numbering, struct span sample)
{
    bool has_costs = false;
    for (struct field field; protobuf_field(&sample, &field);) {
        has_costs |= (field.number == numbering->values || field.number == SAMPLE_TIMES) && field.bytes.size;
        if (field.number == numbering->link &&
            (field.type != WIRE_VARINT || (field.varint && field.varint >= m->tables[TABLE_LINKS].count)))
            return false;
        for (uint64_t index; field.number == numbering->attributes && protobuf_varint(&field.bytes, &index);)
            if (index >= m->tables[TABLE_ATTRIBUTES].count)
                return false;
    }
    return has_costs;
}

static bool survey_profile(struct adding *a, struct span profile)
{
    const struct otlp_message *m = &a->message;
    for (struct field field; protobuf_field(&profile, &field);) {
        if (field.number == PROFILE_START && field.type != WIRE_FIXED64)
            return fail_at(m->err, otlp_where(m, field.bytes), OTLP_OLDER_HINT, "this is " OTLP_OLDER);
        if (field.number != PROFILE_SAMPLES)
            continue;
        for (size_t i = 0; i < COUNT_OF(numberings); i++)
            if (!a->misfits[i].data && !fits(m, &numberings[i], field.bytes))
                a->misfits[i] = field.bytes;
        a->has_times |= otlp_next_time(&(struct otlp_numbers){field.bytes, SAMPLE_TIMES}, &(uint64_t){0});
    }
    return true;
}

/* Read the wrong way, indexes would pass for values. Some files fit both, and are of the newer. JSON has
 * names. */
static bool choose_numbering(struct adding *a)
{
    bool is_older = a->misfits[0].data;
    a->numbering = &numberings[is_older];
    return !is_older || (a->message.at.file && !a->misfits[1].data) ||
           otlp_fail(&a->message, a->misfits[0],
                     "a sample has neither a value nor a time, or an index outside the attributeTable or the "
                     "linkTable");
}

/* ---- Metrics ---- */

static bool read_type(const struct otlp_message *m, struct span bytes, struct span *name, struct span *unit)
{
    struct otlp_fields type;
    if (!otlp_decode(m, OTLP_VALUE_TYPE, bytes, &type) ||
        !otlp_entry(m, TABLE_STRINGS, type.numbers[TYPE_NAME], bytes, name) ||
        !otlp_entry(m, TABLE_STRINGS, type.numbers[TYPE_UNIT], bytes, unit))
        return false;
    *unit = unit_spelling(*unit);
    return true;
}

/* A type that comes again in another unit must not be added to the first. */
static struct span unique_name(struct otlp *o, struct span name)
{
    for (int turn = 1;; turn++) {
        o->text.size = 0;
        buffer_add(&o->text, name);
        if (turn > 1)
            buffer_format(&o->text, "_%d", turn);
        if (o->text.failed)
            return span_of("");
        if (!interner_find(&o->metric_names, buffer_span(&o->text)))
            return interner_get(&o->metric_names, interner_add(&o->metric_names, buffer_span(&o->text)));
    }
}

static uint32_t handle_of(struct otlp *o, struct otlp_metric *metric)
{
    return metric->handle ? metric->handle : (metric->handle = builder_metric(o->out, metric->spec));
}

static bool find_metric(struct adding *a, const struct otlp_fields *profile, struct otlp_metric **out)
{
    struct otlp *o = a->file;
    struct metric_spec spec = {.is_default = true};
    struct span period_name, period_unit;
    int64_t period = (int64_t)profile->numbers[PROFILE_PERIOD];
    if (!read_type(&a->message, profile->bytes[PROFILE_TYPE], &spec.name, &spec.unit) ||
        !read_type(&a->message, profile->bytes[PROFILE_PERIOD_TYPE], &period_name, &period_unit))
        return false;
    bool has_period = period > 0 && span_equal(period_name, spec.name) && span_equal(period_unit, spec.unit);
    spec.name = spec.name.size ? spec.name : span_of("samples");
    o->text.size = 0;
    buffer_add_bytes(&o->text, &spec.name.size, sizeof spec.name.size);
    buffer_add(&o->text, spec.name);
    buffer_add(&o->text, spec.unit);
    uint32_t number = o->text.failed ? 0 : interner_add(&o->type_keys, buffer_span(&o->text));
    if (number > o->metrics.count) {
        pprof_describe_sampling(&spec, period_unit, period);
        spec.period = value_nonzero(has_period ? period : 0);
        spec.unit = span_tail(interner_get(&o->type_keys, number), o->text.size - spec.unit.size);
        if (!(spec.name = unique_name(o, spec.name)).size ||
            !array_add(&o->metrics, (struct otlp_metric){spec}))
            number = 0;
    }
    if (!number)
        return fail_memory(a->message.err);
    *out = &o->metrics.items[number - 1];
    for (size_t i = 0; number > LIMIT_METRICS && i < number; i++) /* The builder names the limit. */
        handle_of(o, &o->metrics.items[i]);
    return true;
}

/* ---- Labels and threads ---- */

static bool is_usable(const struct label *label)
{
    return label->key.size && label->value.type != VALUE_NULL;
}

static bool read_resource(struct adding *a, struct span resource)
{
    struct otlp_fields unused;
    struct label label;
    a->file->resource_labels.count = 0;
    if (!otlp_decode(&a->message, OTLP_RESOURCE, resource, &unused))
        return false;
    for (struct span pair; otlp_next(&resource, RESOURCE_ATTRIBUTES, &pair);) {
        if (!otlp_label(&a->message, OTLP_PAIR, pair, &label))
            return false;
        if (is_usable(&label) && !array_add(&a->file->resource_labels, label))
            return fail_memory(a->message.err);
    }
    return true;
}

static int compare_keys(const void *left, const void *right)
{
    return span_compare(((const struct label *)left)->key, ((const struct label *)right)->key);
}

/* The sample's own attributes win over its resource's. */
static bool add_resource_labels(struct otlp *o)
{
    size_t own = o->labels.count;
    array_sort(&o->labels, compare_keys);
    for (size_t i = 0; i < o->resource_labels.count; i++) {
        const struct label *label = &o->resource_labels.items[i];
        if ((!own || !bsearch(label, o->labels.items, own, sizeof *label, compare_keys)) &&
            !array_add(&o->labels, *label))
            return false;
    }
    return true;
}

static bool read_attributes(struct adding *a, struct span bytes, struct sample *sample)
{
    struct otlp *o = a->file;
    const struct otlp_message *m = &a->message;
    struct otlp_numbers list = {bytes, a->numbering->attributes};
    struct value name = value_null(), id = value_null();
    o->labels.count = o->text.size = 0;
    for (uint64_t index; otlp_next_integer(&list, &index);) {
        struct span attribute;
        struct label label;
        if (!otlp_entry(m, TABLE_ATTRIBUTES, index, bytes, &attribute) ||
            !otlp_label(m, OTLP_ATTRIBUTE, attribute, &label))
            return false;
        if (span_is(label.key, OTLP_THREAD_NAME))
            name = label.value;
        else if (span_is(label.key, OTLP_THREAD_ID))
            id = label.value;
        else if (is_usable(&label) && !array_add(&o->labels, label))
            return fail_memory(m->err);
    }
    value_write_number(&o->text, id);
    buffer_add(&o->text, value_as_span(id));
    if (o->text.failed || !add_resource_labels(o))
        return fail_memory(m->err);
    sample->thread = builder_known_thread(o->out, value_as_span(name), buffer_span(&o->text));
    sample->labels = builder_labels(o->out, o->labels.items, o->labels.count);
    return !list.packed.size || otlp_fail(m, list.packed, "a malformed number");
}

/* ---- Samples ---- */

/* Gives whether it is a time. */
static bool note_time(struct otlp *o, uint64_t time)
{
    bool is_time = time && time <= INT64_MAX;
    if (is_time && (!o->start || (int64_t)time < o->start))
        o->start = (int64_t)time;
    return is_time;
}

static uint32_t sample_at(struct otlp *o, struct sample sample, uint64_t time)
{
    sample.has_time = note_time(o, time);
    sample.time = sample.has_time ? (int64_t)time : 0;
    return builder_sample(o->out, sample);
}

static bool count_items(const struct otlp_message *m, struct otlp_numbers list,
                        bool (*next)(struct otlp_numbers *, uint64_t *), size_t *count)
{
    for (*count = 0; next(&list, &(uint64_t){0});)
        ++*count;
    return !list.packed.size || otlp_fail(m, list.packed, "a malformed number");
}

/* Each time is an observation, worth its value or else 1. Values without a time each are one sum. */
static bool add_observations(struct adding *a, struct span bytes, struct sample sample, uint32_t metric)
{
    struct otlp *o = a->file;
    struct otlp_numbers values = {bytes, a->numbering->values}, times = {bytes, SAMPLE_TIMES};
    size_t value_count, time_count;
    uint64_t time = 0, value = 1;
    if (!count_items(&a->message, values, otlp_next_integer, &value_count) ||
        !count_items(&a->message, times, otlp_next_time, &time_count))
        return false;
    if (!value_count || value_count == time_count) {
        while (otlp_next_time(&times, &time)) {
            otlp_next_integer(&values, &value);
            builder_add(o->out, sample_at(o, sample, time), metric, value_integer((int64_t)value));
        }
        return true;
    }
    if (otlp_next_time(&times, &time))
        builder_warn(o->out, "samples with unequal numbers of values and times, put at their first time");
    for (uint32_t handle = sample_at(o, sample, time); otlp_next_integer(&values, &value);)
        builder_add(o->out, handle, metric, value_integer((int64_t)value));
    while (otlp_next_time(&times, &time))
        note_time(o, time);
    return true;
}

static bool read_sample(struct adding *a, struct span bytes, uint32_t metric)
{
    const struct numbering *n = a->numbering;
    struct span rest = bytes;
    struct sample sample = {0};
    uint64_t stack = 0;
    for (struct field field; protobuf_field(&rest, &field);) {
        uint64_t number = field.number == n->attributes ? SAMPLE_ATTRIBUTES
                          : field.number == n->link     ? SAMPLE_LINK
                          : field.number == n->values   ? SAMPLE_VALUES
                                                        : field.number;
        if (number <= SAMPLE_TIMES && !otlp_field_fits(&otlp_layout[OTLP_SAMPLE][number], &field))
            return otlp_fail(&a->message, field.bytes, "the field %s has the wrong wire type",
                             otlp_layout[OTLP_SAMPLE][number].key);
        stack = number == SAMPLE_STACK ? field.varint : stack;
    }
    return (!rest.size || otlp_fail(&a->message, rest, "a field is cut off or malformed")) &&
           otlp_stack(&a->message, stack, bytes, &sample.stack) && read_attributes(a, bytes, &sample) &&
           add_observations(a, bytes, sample, metric);
}

static bool read_profile(struct adding *a, struct span profile)
{
    struct otlp_fields fields;
    struct otlp_metric *metric;
    if (!otlp_decode(&a->message, OTLP_PROFILE, profile, &fields) || !find_metric(a, &fields, &metric))
        return false;
    note_time(a->file, fields.numbers[PROFILE_START]);
    for (struct span sample; !builder_failed(a->file->out) && otlp_next(&profile, PROFILE_SAMPLES, &sample);)
        if (!read_sample(a, sample, handle_of(a->file, metric)))
            return false;
    return true;
}

bool otlp_add_message(struct otlp *o, struct span bytes, struct where at, struct error *err)
{
    struct adding a = {o, {o->out, err, at, bytes}};
    bool ok = otlp_read_dictionary(&a.message) && visit(&a, NULL, survey_profile) && choose_numbering(&a);
    if (a.has_times)
        builder_keep_order(o->out);
    ok = ok && visit(&a, read_resource, read_profile);
    o->message_count++;
    o->frame_count += a.message.frame_count;
    o->nameless_count += a.message.nameless_count;
    otlp_message_free(&a.message);
    return ok;
}

bool otlp_may_stop(struct otlp *o)
{
    if (o->message_count)
        builder_skip(o->out, "last messages that are cut off");
    return o->message_count;
}

void otlp_finish(struct otlp *o)
{
    for (size_t i = 0; i < o->metrics.count; i++)
        handle_of(o, &o->metrics.items[i]);
    if (!o->metrics.count)
        builder_metric(o->out, (struct metric_spec){span_of("samples")});
    if (o->start)
        builder_times_count_from(o->out, o->start);
    if (o->nameless_count * 2 > o->frame_count)
        builder_warn(o->out,
                     "files in which most frames have no name, as the profiler left that to a server");
}

void otlp_free(struct otlp *o)
{
    interner_free(&o->type_keys);
    interner_free(&o->metric_names);
    buffer_free(&o->text);
    free(o->metrics.items);
    free(o->resource_labels.items);
    free(o->labels.items);
}
