/* OpenTelemetry's ProfilesData, as of opentelemetry-proto 1.10: a profile for each metric, and one
 * dictionary. Entry 0 of each table is empty. A site is the location of the same number. */
#include "cli/export/export.h"

#include "ingest/formats/otlp/layout.h"

struct encoder {
    struct export_job *job;
    struct buffer dictionary, profiles, profile, message, part;
    /* From what they stand for to their indexes. Inlined code has a function for each file. */
    struct map functions, modules, stacks;
    struct interner attributes; /* as they are encoded */
};

/* The strings are "", the snapshot's texts, the key of a thread's name, and each metric's name and unit. */
static uint32_t thread_key(const struct snapshot *s)
{
    return (uint32_t)s->texts.strings.count + 1;
}

static void start_tables(struct encoder *e)
{
    const struct snapshot *s = e->job->snapshot;
    for (unsigned table = 1; table <= TABLE_STACKS; table++)
        protobuf_add_bytes(&e->dictionary, table, span_of(""));
    for (uint32_t i = 1; i <= s->texts.strings.count; i++)
        protobuf_add_bytes(&e->dictionary, TABLE_STRINGS, snapshot_text(s, i));
    protobuf_add_bytes(&e->dictionary, TABLE_STRINGS, span_of(OTLP_THREAD_NAME));
    for (size_t i = 0; i < s->metrics.count; i++) {
        protobuf_add_bytes(&e->dictionary, TABLE_STRINGS, span_of(s->metrics.items[i].name));
        protobuf_add_bytes(&e->dictionary, TABLE_STRINGS, span_of(export_whole_unit(&s->metrics.items[i])));
    }
}

/* The index of what `key` stands for. If that is new, `part` becomes its entry. It is emptied in any case. */
static uint32_t enter(struct encoder *e, struct map *indexes, uint64_t key, unsigned table)
{
    uint32_t *index = map_slot(indexes, key);
    e->dictionary.failed |= !index;
    if (index && !*index) {
        *index = (uint32_t)indexes->count;
        protobuf_add_inner(&e->dictionary, table, &e->part);
    }
    e->part.size = 0;
    return index ? *index : 0;
}

static void add_location(struct encoder *e, const struct snapshot_site *site)
{
    const struct snapshot_function *function = snapshot_function(e->job->snapshot, site->function);
    if (function->module) {
        protobuf_add_number(&e->part, MAPPING_FILE, function->module);
        protobuf_add_number(&e->message, LOCATION_MAPPING,
                            enter(e, &e->modules, function->module, TABLE_MAPPINGS));
    }
    protobuf_add_number(&e->part, FUNCTION_NAME, function->name);
    protobuf_add_number(&e->part, FUNCTION_FILE, site->file);
    protobuf_add_number(&e->part, FUNCTION_LINE, site->file == function->file ? function->line : 0);
    uint32_t index = enter(e, &e->functions, map_pair(site->function, site->file), TABLE_FUNCTIONS);
    protobuf_add_number(&e->part, LINE_FUNCTION, index);
    protobuf_add_number(&e->part, LINE_NUMBER, site->line);
    protobuf_add_inner(&e->message, LOCATION_LINES, &e->part);
    protobuf_add_inner(&e->dictionary, TABLE_LOCATIONS, &e->message);
}

static uint32_t stack_index(struct encoder *e, uint32_t leaf)
{
    const struct call_tree *tree = &e->job->snapshot->tree;
    uint32_t known = map_get(&e->stacks, leaf);
    if (known || !leaf)
        return known;
    for (uint32_t node = leaf; node; node = tree->nodes.items[node].parent)
        protobuf_add_varint(&e->message, tree->nodes.items[node].function);
    protobuf_add_inner(&e->part, STACK_LOCATIONS, &e->message);
    return enter(e, &e->stacks, leaf, TABLE_STACKS);
}

/* Adds its index to the sample in `message`. */
static void add_attribute(struct encoder *e, struct snapshot_label label)
{
    struct buffer any = {0};
    if (label.text) {
        protobuf_add_bytes(&any, ANY_TEXT, snapshot_text(e->job->snapshot, label.text));
    } else {
        protobuf_add_key(&any, ANY_INTEGER, WIRE_VARINT);
        protobuf_add_varint(&any, (uint64_t)label.number);
    }
    protobuf_add_number(&e->part, ATTRIBUTE_KEY, label.key);
    protobuf_add_inner(&e->part, ATTRIBUTE_VALUE, &any);
    buffer_free(&any);
    size_t before = e->attributes.strings.count;
    uint32_t index = interner_add(&e->attributes, buffer_span(&e->part));
    if (index > before)
        protobuf_add_bytes(&e->dictionary, TABLE_ATTRIBUTES, buffer_span(&e->part));
    e->dictionary.failed |= !index;
    e->part.size = 0;
    protobuf_add_number(&e->message, SAMPLE_ATTRIBUTES, index);
}

static void add_sample(struct encoder *e, const struct snapshot_sample *sample, int64_t value)
{
    const struct snapshot *s = e->job->snapshot;
    uint32_t stack = stack_index(e, sample->node);
    protobuf_add_number(&e->message, SAMPLE_STACK, stack);
    if (sample->thread)
        add_attribute(e, (struct snapshot_label){thread_key(s), sample->thread});
    for (size_t i = sample->labels; i && s->labels.items[i - 1].key; i++) {
        const struct snapshot_label *label = &s->labels.items[i - 1];
        if (i > sample->labels && label->key == label[-1].key) /* The format allows a key once. */
            e->job->losses.repeated++;
        else
            add_attribute(e, *label);
    }
    protobuf_add_varint(&e->part, (uint64_t)value);
    protobuf_add_inner(&e->message, SAMPLE_VALUES, &e->part);
    protobuf_add_inner(&e->profile, PROFILE_SAMPLES, &e->message);
}

static bool add_profile(struct encoder *e, size_t place)
{
    const struct snapshot *s = e->job->snapshot;
    const struct snapshot_metric *metric = &s->metrics.items[place];
    int64_t time, value;
    double carry = 0;
    protobuf_add_number(&e->part, TYPE_NAME, thread_key(s) + 1 + 2 * place);
    protobuf_add_number(&e->part, TYPE_UNIT, thread_key(s) + 2 + 2 * place);
    protobuf_add_inner(&e->profile, PROFILE_TYPE, &e->part);
    for (uint32_t i = 1; i <= s->samples.strings.count; i++) {
        if (!export_whole_value(e->job, metric, snapshot_value(&metric->self, i), &carry, &value))
            return false;
        if (value)
            add_sample(e, snapshot_sample(s, i), value);
    }
    if (!__builtin_mul_overflow(s->taken_at, 1000000000, &time) && time > 0)
        protobuf_add_fixed64(&e->profile, PROFILE_START, (uint64_t)time);
    protobuf_add_inner(&e->profiles, SCOPE_PROFILES, &e->profile);
    return true;
}

static bool write_otlp(struct export_job *job)
{
    const struct snapshot *s = job->snapshot;
    struct encoder e = {job};
    bool ok = true;
    start_tables(&e);
    for (uint32_t i = 1; i <= s->sites.strings.count; i++)
        add_location(&e, snapshot_site(s, i));
    for (size_t i = 0; ok && i < s->metrics.count; i++)
        ok = add_profile(&e, i);
    protobuf_add_inner(&e.profile, RESOURCES_SCOPES, &e.profiles);
    protobuf_add_inner(&job->text, DATA_RESOURCES, &e.profile);
    protobuf_add_inner(&job->text, DATA_DICTIONARY, &e.dictionary);
    job->text.failed |= e.part.failed || e.message.failed;
    struct buffer *buffers[] = {&e.dictionary, &e.profiles, &e.profile, &e.message, &e.part};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    map_free(&e.functions);
    map_free(&e.modules);
    map_free(&e.stacks);
    interner_free(&e.attributes);
    return ok && export_flush(job);
}

const struct exporter otlp_exporter = {
    .name = "otlp",
    .parts = KEEP_PLACES | KEEP_THREADS | KEEP_LABELS,
    .is_binary = true,
    .write = write_otlp,
};
