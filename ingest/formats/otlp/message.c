#include "ingest/formats/otlp/message.h"

#include "ingest/formats/pprof/conventions.h"
#include "schema/support/limits.h"

#include <inttypes.h>
#include <math.h>

/* Its frames in `location_frames`, innermost first. No frames: it has not been used yet. */
struct otlp_location {
    size_t first, count, nameless;
};

/* ---- Fields ---- */

bool otlp_decode(const struct otlp_message *m, enum otlp_type type, struct span bytes,
                 struct otlp_fields *out)
{
    *out = (struct otlp_fields){0};
    for (size_t i = 0; i < OTLP_FIELDS; i++)
        out->bytes[i] = span_head(bytes, 0);
    for (struct field field; protobuf_field(&bytes, &field);) {
        if (field.number >= OTLP_FIELDS)
            continue;
        const struct otlp_field *place = &otlp_layout[type][field.number];
        if (!otlp_field_fits(place, &field))
            return otlp_fail(m, field.bytes, "the field %s has the wrong wire type", place->key);
        out->last = (unsigned)field.number;
        out->bytes[field.number] = field.bytes;
        out->numbers[field.number] = field.varint;
        if (field.type == WIRE_FIXED64)
            protobuf_fixed64(&field.bytes, &out->numbers[field.number]);
    }
    return !bytes.size || otlp_fail(m, bytes, "a field is cut off or malformed");
}

bool otlp_next(struct span *rest, unsigned number, struct span *bytes)
{
    for (struct field field; protobuf_field(rest, &field);) {
        if (field.number == number) {
            *bytes = field.bytes;
            return true;
        }
    }
    return false;
}

static bool has_more(struct otlp_numbers *list)
{
    while (!list->packed.size)
        if (!otlp_next(&list->rest, list->number, &list->packed))
            return false;
    return true;
}

bool otlp_next_integer(struct otlp_numbers *list, uint64_t *out)
{
    return has_more(list) && protobuf_varint(&list->packed, out);
}

bool otlp_next_time(struct otlp_numbers *list, uint64_t *out)
{
    return has_more(list) && protobuf_fixed64(&list->packed, out);
}

/* ---- The dictionary ---- */

bool otlp_read_dictionary(struct otlp_message *m)
{
    struct otlp_fields unused;
    struct span rest = m->whole, dictionary, second;
    if (!otlp_decode(m, OTLP_DATA, m->whole, &unused))
        return false;
    if (!otlp_next(&rest, DATA_DICTIONARY, &dictionary))
        return fail_at(m->err, m->at, OTLP_OLDER_HINT,
                       "there is no dictionary: this is " OTLP_OLDER ", or OTLP traces, metrics or logs");
    if (otlp_next(&rest, DATA_DICTIONARY, &second))
        return fail_at(m->err, otlp_where(m, second),
                       "keep them in separate files, and import those with --combine",
                       "a second message follows the first");
    if (!otlp_decode(m, OTLP_DICTIONARY, dictionary, &unused))
        return false;
    for (struct field field; protobuf_field(&dictionary, &field);)
        if (field.number <= TABLE_STACKS && !array_add(&m->tables[field.number], field.bytes))
            return fail_memory(m->err);
    return (array_extend(&m->stacks, m->tables[TABLE_STACKS].count + 1) &&
            array_extend(&m->locations, m->tables[TABLE_LOCATIONS].count + 1)) ||
           fail_memory(m->err);
}

/* Entry 0 should be empty, but some writers put a real one there, and some leave a table out. */
bool otlp_entry(const struct otlp_message *m, unsigned table, uint64_t index, struct span user,
                struct span *out)
{
    size_t count = m->tables[table].count;
    *out = index < count ? m->tables[table].items[index] : span_head(user, 0);
    return index < count || !index ||
           otlp_fail(m, user, "the index %" PRId64 " is outside the %s, which has %zu entries",
                     (int64_t)index, otlp_layout[OTLP_DICTIONARY][table].key, count);
}

static bool decode_entry(const struct otlp_message *m, unsigned table, uint64_t index, struct span user,
                         struct otlp_fields *out)
{
    struct span entry;
    return otlp_entry(m, table, index, user, &entry) &&
           otlp_decode(m, otlp_layout[OTLP_DICTIONARY][table].type, entry, out);
}

static bool string_of(const struct otlp_message *m, const struct otlp_fields *fields, unsigned number,
                      struct span *out)
{
    return otlp_entry(m, TABLE_STRINGS, fields->numbers[number], fields->bytes[number], out);
}

/* ---- Stacks ---- */

/* `function` is NULL for a location without lines. */
static bool add_frame(struct otlp_message *m, struct otlp_location *location,
                      const struct otlp_fields *function, struct span module, uint64_t line)
{
    struct function_spec spec = {.module = module};
    if (function) {
        spec.distinct = function->numbers[FUNCTION_LINE];
        spec.line = (int64_t)spec.distinct;
        if (!string_of(m, function, FUNCTION_FILE, &spec.file) ||
            !string_of(m, function, FUNCTION_NAME, &spec.name) ||
            (!spec.name.size && !string_of(m, function, FUNCTION_SYSTEM_NAME, &spec.name)))
            return false;
    }
    location->count++;
    location->nameless += !spec.name.size;
    if (!spec.name.size)
        spec.name = pprof_name_after(module, &m->text);
    struct frame frame = {builder_function(m->out, spec), frame_line((int64_t)line)};
    return (!m->text.failed && array_add(&m->location_frames, frame)) || fail_memory(m->err);
}

static bool make_location(struct otlp_message *m, struct span bytes, struct otlp_location *made)
{
    struct otlp_fields location, mapping, line, function;
    struct span module;
    if (!otlp_decode(m, OTLP_LOCATION, bytes, &location) ||
        !decode_entry(m, TABLE_MAPPINGS, location.numbers[LOCATION_MAPPING], bytes, &mapping) ||
        !string_of(m, &mapping, MAPPING_FILE, &module))
        return false;
    made->first = m->location_frames.count;
    for (struct span each; otlp_next(&bytes, LOCATION_LINES, &each);)
        if (!otlp_decode(m, OTLP_LINE, each, &line) ||
            !decode_entry(m, TABLE_FUNCTIONS, line.numbers[LINE_FUNCTION], each, &function) ||
            !add_frame(m, made, &function, module, line.numbers[LINE_NUMBER]))
            return false;
    return made->count || add_frame(m, made, NULL, module, 0);
}

static bool list_frames(struct otlp_message *m, struct span stack)
{
    struct otlp_numbers list = {stack, STACK_LOCATIONS};
    m->frames.count = 0;
    for (uint64_t index; otlp_next_integer(&list, &index) && m->frames.count <= LIMIT_STACK_DEPTH;) {
        struct span bytes;
        if (!otlp_entry(m, TABLE_LOCATIONS, index, stack, &bytes))
            return false;
        struct otlp_location *location = &m->locations.items[index];
        if (!location->count && !make_location(m, bytes, location))
            return false;
        m->frame_count += (int64_t)location->count;
        m->nameless_count += (int64_t)location->nameless;
        for (size_t i = 0; i < location->count; i++)
            if (!array_add(&m->frames, m->location_frames.items[location->first + i]))
                return fail_memory(m->err);
    }
    return !list.packed.size || m->frames.count > LIMIT_STACK_DEPTH ||
           otlp_fail(m, list.packed, "a malformed number");
}

bool otlp_stack(struct otlp_message *m, uint64_t index, struct span user, uint32_t *out)
{
    struct span stack;
    struct otlp_fields unused;
    if (!otlp_entry(m, TABLE_STACKS, index, user, &stack))
        return false;
    if ((*out = m->stacks.items[index]))
        return true;
    if (!otlp_decode(m, OTLP_STACK, stack, &unused) || !list_frames(m, stack))
        return false;
    struct frame *frames = m->frames.items;
    for (size_t i = 0, count = m->frames.count; i < count / 2; i++) { /* The file has the leaf first. */
        struct frame inner = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = inner;
    }
    *out = m->stacks.items[index] = builder_stack(m->out, frames, m->frames.count);
    return true;
}

/* ---- Attributes ---- */

static struct value real_value(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return isfinite(real) ? value_real(real)
                          : value_text(isnan(real) ? "NaN"
                                       : real > 0  ? "Infinity"
                                                   : "-Infinity");
}

bool otlp_label(const struct otlp_message *m, enum otlp_type type, struct span bytes, struct label *out)
{
    struct otlp_fields pair, any;
    struct span text;
    if (!otlp_decode(m, type, bytes, &pair) ||
        !otlp_decode(m, OTLP_ANY, pair.bytes[type == OTLP_PAIR ? PAIR_VALUE : ATTRIBUTE_VALUE], &any) ||
        !string_of(m, &any, ANY_TEXT_INDEX, &text))
        return false;
    out->value = any.last == ANY_TEXT         ? value_span(any.bytes[ANY_TEXT])
                 : any.last == ANY_TEXT_INDEX ? value_span(text)
                 : any.last == ANY_BOOL       ? value_text(any.numbers[ANY_BOOL] ? "true" : "false")
                 : any.last == ANY_INTEGER    ? value_integer((int64_t)any.numbers[ANY_INTEGER])
                 : any.last == ANY_REAL       ? real_value(any.numbers[ANY_REAL])
                                              : value_null();
    out->key = pair.bytes[PAIR_KEY];
    return (type == OTLP_PAIR && out->key.size) ||
           string_of(m, &pair, type == OTLP_PAIR ? PAIR_KEY_INDEX : ATTRIBUTE_KEY, &out->key);
}

void otlp_message_free(struct otlp_message *m)
{
    for (size_t i = 0; i < OTLP_FIELDS; i++)
        free(m->tables[i].items);
    free(m->stacks.items);
    free(m->locations.items);
    free(m->location_frames.items);
    free(m->frames.items);
    buffer_free(&m->text);
}
