/* A chunk's description of its types, and the index of its pools. */
#include "ingest/formats/jfr/chunk.h"

#include "schema/support/limits.h"

static const struct {
    const char *name;
    enum jfr_kind kind;
} primitives[] = {
    {"boolean", JFR_BYTE}, {"byte", JFR_BYTE},     {"char", JFR_SHORT},
    {"short", JFR_SHORT},  {"int", JFR_INT},       {"long", JFR_LONG},
    {"float", JFR_FLOAT},  {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING},
};

static const char *const field_names[JFR_NAMES] = {
    [JFR_START_TIME] = "startTime",
    [JFR_STACK_TRACE] = "stackTrace",
    [JFR_SAMPLED_THREAD] = "sampledThread",
    [JFR_EVENT_THREAD] = "eventThread",
    [JFR_STATE] = "state",
    [JFR_SAMPLING_PERIOD] = "samplingPeriod",
    [JFR_SAMPLES] = "samples",
    [JFR_WEIGHT] = "weight",
    [JFR_TLAB_SIZE] = "tlabSize",
    [JFR_ALLOCATION_SIZE] = "allocationSize",
    [JFR_DURATION] = "duration",
    [JFR_TRUNCATED] = "truncated",
    [JFR_FRAMES] = "frames",
    [JFR_METHOD] = "method",
    [JFR_LINE_NUMBER] = "lineNumber",
    [JFR_TYPE] = "type",
    [JFR_NAME] = "name",
    [JFR_DESCRIPTOR] = "descriptor",
    [JFR_SYMBOL_TEXT] = "string",
    [JFR_JAVA_NAME] = "javaName",
    [JFR_OS_NAME] = "osName",
    [JFR_JAVA_THREAD_ID] = "javaThreadId",
};

struct metadata {
    struct jfr_chunk *chunk;
    struct span rest;
    ARRAY(struct span) strings;
};

/* The attributes that matter of a class or a field. */
struct element {
    struct span tag, name, id, class, dimension, constant_pool;
    size_t children;
};

static void read_strings(struct metadata *m)
{
    struct jfr_chunk *c = m->chunk;
    struct buffer text = {0};
    for (size_t count = jfr_count(c, &m->rest); count && !c->failed; count--) {
        text.size = 0;
        jfr_string(c, &m->rest, &text);
        uint32_t number = interner_add(&c->strings, buffer_span(&text));
        if (!number || !array_add(&m->strings, interner_get(&c->strings, number)))
            jfr_out_of_memory(c);
    }
    buffer_free(&text);
}

static struct span take_string(struct metadata *m)
{
    const char *at = m->rest.data;
    uint64_t index = jfr_varint(m->chunk, &m->rest);
    if (index < m->strings.count)
        return m->strings.items[index];
    jfr_fail(m->chunk, at, "the metadata uses a string that it does not have");
    return span_of("");
}

static struct element take_element(struct metadata *m)
{
    struct element e = {take_string(m)};
    for (size_t count = jfr_count(m->chunk, &m->rest); count && !m->chunk->failed; count--) {
        struct span key = take_string(m), value = take_string(m);
        struct span *kept = span_is(key, "name")           ? &e.name
                            : span_is(key, "id")           ? &e.id
                            : span_is(key, "class")        ? &e.class
                            : span_is(key, "dimension")    ? &e.dimension
                            : span_is(key, "constantPool") ? &e.constant_pool
                                                           : NULL;
        if (kept)
            *kept = value;
    }
    e.children = jfr_count(m->chunk, &m->rest);
    return e;
}

static uint64_t parse_id(struct metadata *m, struct span text)
{
    int64_t id;
    return span_integer(text, &id) ? (uint64_t)id
                                   : jfr_fail(m->chunk, m->rest.data, "a type's id is not a number");
}

static bool add_type(struct metadata *m, const struct element *e)
{
    struct jfr_chunk *c = m->chunk;
    struct jfr_type type = {e->name, JFR_OBJECT, c->fields.count};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (span_is(e->name, primitives[i].name))
            type.kind = primitives[i].kind;
    return (array_add(&c->types, type) &&
            map_put(&c->type_places, parse_id(m, e->id), (uint32_t)c->types.count)) ||
           jfr_out_of_memory(c);
}

static void add_field(struct metadata *m, const struct element *e)
{
    struct jfr_chunk *c = m->chunk;
    struct jfr_field field = {parse_id(m, e->class), .is_array = span_is(e->dimension, "1"),
                              .is_pooled = span_is(e->constant_pool, "true")};
    for (enum jfr_name name = JFR_OTHER + 1; name < JFR_NAMES; name++)
        if (span_is(e->name, field_names[name]))
            field.name = name;
    if (array_add(&c->fields, field))
        c->types.items[c->types.count - 1].field_count++;
    else
        jfr_out_of_memory(c);
}

/* The tree is root > metadata > class > field, among other elements. */
static void read_elements(struct metadata *m)
{
    enum { CLASS_DEPTH = 2, FIELD_DEPTH };
    size_t left[JFR_MOST_NESTING] = {1}, depth = 0;
    for (bool is_in_class = false; (depth || left[0]) && !m->chunk->failed;) {
        if (!left[depth]) {
            depth--;
            continue;
        }
        left[depth]--;
        struct element e = take_element(m);
        if (depth == CLASS_DEPTH)
            is_in_class = span_is(e.tag, "class") && add_type(m, &e);
        else if (depth == FIELD_DEPTH && is_in_class && span_is(e.tag, "field"))
            add_field(m, &e);
        if (depth + 1 < JFR_MOST_NESTING)
            left[++depth] = e.children;
        else
            jfr_fail(m->chunk, m->rest.data, "the metadata is nested too deeply");
    }
}

struct jfr_type *jfr_type_of(const struct jfr_chunk *c, uint64_t id)
{
    uint32_t place = map_get(&c->type_places, id);
    return place ? &c->types.items[place - 1] : NULL;
}

/* Both kinds of record start with a time, a duration and a number that only a reader of live files needs. */
static void pass_preamble(struct jfr_chunk *c, struct span *rest)
{
    for (int i = 0; i < 3; i++)
        jfr_varint(c, rest);
}

bool jfr_read_metadata(struct jfr_chunk *c, struct span record)
{
    struct metadata m = {c, record};
    pass_preamble(c, &m.rest);
    read_strings(&m);
    read_elements(&m);
    free(m.strings.items);
    for (size_t i = 0; i < c->fields.count; i++)
        if (!(c->fields.items[i].type = jfr_type_of(c, c->fields.items[i].type_id)))
            jfr_fail(c, record.data, "a field is of a type that is not defined");
    for (size_t i = 0; i < c->types.count; i++)
        if (c->types.items[i].kind == JFR_STRING)
            c->string_type = &c->types.items[i];
    return !c->failed;
}

/* Entries have no size, so every pool has to be walked. Of two with one key, the first counts. */
static void read_pool(struct jfr_chunk *c, struct span *rest)
{
    const char *at = rest->data;
    struct jfr_type *type = jfr_type_of(c, jfr_varint(c, rest));
    if (!type) {
        jfr_fail(c, at, "a pool is of a type that is not defined");
        return;
    }
    for (size_t count = jfr_count(c, rest); count && !c->failed; count--) {
        uint32_t *place = map_slot(&type->pool, jfr_varint(c, rest));
        if (c->constants.count >= LIMIT_ROWS)
            jfr_fail(c, rest->data, "the pools have more entries than a run may have rows");
        else if (!place || (!*place && !array_add(&c->constants, (struct jfr_constant){rest->data})))
            jfr_out_of_memory(c);
        else if (!*place)
            *place = (uint32_t)c->constants.count;
        jfr_object(c, type, rest, NULL);
    }
}

bool jfr_read_checkpoint(struct jfr_chunk *c, struct span record)
{
    pass_preamble(c, &record);
    record = span_tail(record, record.size > 0); /* its flags */
    for (size_t count = jfr_count(c, &record); count && !c->failed; count--)
        read_pool(c, &record);
    return !c->failed;
}

void jfr_chunk_free(struct jfr_chunk *c)
{
    for (size_t i = 0; i < c->types.count; i++)
        map_free(&c->types.items[i].pool);
    interner_free(&c->strings);
    map_free(&c->type_places);
    free(c->types.items);
    free(c->fields.items);
    free(c->constants.items);
}
