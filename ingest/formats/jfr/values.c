/* Decodes values by the types that their chunk has described. */
#include "ingest/formats/jfr/chunk.h"

enum string_tag { STRING_NULL, STRING_EMPTY, STRING_POOLED, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

static const char past_record[] = "a value runs past the end of its record";

bool jfr_fail(struct jfr_chunk *c, const char *at, const char *what)
{
    if (!c->failed)
        error_set(c->err, where_offset(c->file, c->offset + (at - c->body.data)),
                  "the recording is damaged; copy or record it again", "%s", what);
    c->failed = true;
    return false;
}

bool jfr_out_of_memory(struct jfr_chunk *c)
{
    c->failed = true;
    return fail_memory(c->err);
}

/* Unlike protobuf's, the ninth byte gives all of its 8 bits. */
uint64_t jfr_varint(struct jfr_chunk *c, struct span *rest)
{
    enum { LAST = 8 };
    uint64_t value = 0;
    for (size_t i = 0; i < rest->size && !c->failed; i++) {
        uint64_t byte = (uint8_t)rest->data[i];
        value |= (i == LAST ? byte : byte & 0x7f) << 7 * i;
        if (byte < 0x80 || i == LAST) {
            *rest = span_tail(*rest, i + 1);
            return value;
        }
    }
    return jfr_fail(c, rest->data, past_record);
}

size_t jfr_count(struct jfr_chunk *c, struct span *rest)
{
    const char *at = rest->data;
    uint64_t count = jfr_varint(c, rest);
    return count <= rest->size ? (size_t)count : jfr_fail(c, at, "a count is larger than its record");
}

static struct span take_bytes(struct jfr_chunk *c, struct span *rest, size_t size)
{
    if (size > rest->size)
        jfr_fail(c, rest->data, past_record);
    struct span taken = span_head(*rest, c->failed ? 0 : size);
    *rest = span_tail(*rest, taken.size);
    return taken;
}

static uint8_t take_byte(struct jfr_chunk *c, struct span *rest)
{
    struct span taken = take_bytes(c, rest, 1);
    return taken.size ? (uint8_t)taken.data[0] : 0;
}

/* ---- Strings ---- */

static void add_code_point(struct buffer *out, uint32_t code)
{
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer_add_char(out, (char)(more ? 0xff80U >> more | code >> 6 * more : code));
    while (more--)
        buffer_add_char(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* The 10 bits of a surrogate in three bytes, or -1. `half` is 0xa0 for the high one, and 0xb0 for the low. */
static int surrogate_bits(const unsigned char *at, int half)
{
    return at[0] == 0xed && (at[1] & 0xf0) == half ? (at[1] & 0x0f) << 6 | (at[2] & 0x3f) : -1;
}

/* Java writes a character above U+FFFF as two surrogates of three bytes each, and NUL as two bytes. The true
 * forms are shorter, so they are written over the text from `start` on. */
static void mend_java_utf8(struct buffer *text, size_t start)
{
    size_t end = text->size;
    text->size = start;
    for (size_t i = start; i < end; i++) {
        const unsigned char *at = (const unsigned char *)text->data + i;
        int high = end - i >= 6 ? surrogate_bits(at, 0xa0) : -1,
            low = high < 0 ? -1 : surrogate_bits(at + 3, 0xb0);
        bool is_nul = end - i >= 2 && at[0] == 0xc0 && at[1] == 0x80;
        if (low >= 0)
            add_code_point(text, 0x10000 + (uint32_t)(high << 10 | low));
        else
            text->data[text->size++] = (char)(is_nul ? 0 : at[0]);
        i += low >= 0 ? 5 : is_nul;
    }
}

static struct span rest_of_chunk(const struct jfr_chunk *c, const char *at)
{
    return span_tail(c->body, (size_t)(at - c->body.data));
}

static struct jfr_value look_up(const struct jfr_chunk *c, const struct jfr_type *type, uint64_t key)
{
    uint32_t place = type && !c->failed ? map_get(&type->pool, key) : 0;
    struct jfr_constant *constant = place ? &c->constants.items[place - 1] : NULL;
    return constant ? (struct jfr_value){type, rest_of_chunk(c, constant->at), constant}
                    : (struct jfr_value){0};
}

void jfr_string(struct jfr_chunk *c, struct span *rest, struct buffer *out)
{
    struct jfr_value pooled;
    uint8_t tag = take_byte(c, rest);
    if (tag == STRING_POOLED) {
        pooled = look_up(c, c->string_type, jfr_varint(c, rest));
        if (!out || !pooled.type)
            return;
        rest = &pooled.bytes;
        tag = take_byte(c, rest);
    }
    if (tag > STRING_LATIN1)
        jfr_fail(c, rest->data - 1, "a string has an unknown encoding");
    size_t count = tag >= STRING_UTF8 ? jfr_count(c, rest) : 0, start = out ? out->size : 0;
    struct span bytes = take_bytes(c, rest, tag == STRING_UTF16 ? 0 : count);
    for (size_t i = 0; tag == STRING_UTF16 && i < count; i++) {
        uint16_t unit = (uint16_t)jfr_varint(c, rest);
        if (out)
            add_code_point(out, unit);
    }
    if (!out)
        return;
    for (size_t i = 0; tag == STRING_LATIN1 && i < bytes.size; i++)
        add_code_point(out, (uint8_t)bytes.data[i]);
    if (tag == STRING_UTF8)
        buffer_add(out, bytes);
    mend_java_utf8(out, start);
    if (out->failed)
        jfr_out_of_memory(c);
}

/* ---- Objects ---- */

static void pass_plain(struct jfr_chunk *c, enum jfr_kind kind, struct span *rest)
{
    if (kind == JFR_STRING)
        jfr_string(c, rest, NULL);
    else if (kind == JFR_BYTE || kind == JFR_FLOAT || kind == JFR_DOUBLE)
        take_bytes(c, rest, kind == JFR_BYTE ? 1 : kind == JFR_FLOAT ? 4 : 8);
    else
        jfr_varint(c, rest);
}

/* An object that is being passed over. */
struct open_object {
    const struct jfr_field *next, *end;
    size_t items_left; /* of the field before `next` */
};

static struct open_object open_object(const struct jfr_chunk *c, const struct jfr_type *type)
{
    const struct jfr_field *first = c->fields.items + type->first_field;
    return (struct open_object){first, first + type->field_count};
}

void jfr_object(struct jfr_chunk *c, const struct jfr_type *type, struct span *rest, struct jfr_object *out)
{
    struct open_object open[JFR_MOST_NESTING];
    size_t depth = 0;
    if (out)
        *out = (struct jfr_object){0};
    if (type && type->kind != JFR_OBJECT)
        pass_plain(c, type->kind, rest);
    else if (type && type->field_count)
        open[depth++] = open_object(c, type);
    while (depth && !c->failed) {
        struct open_object *object = &open[depth - 1];
        if (object->items_left) {
            const struct jfr_field *field = object->next - 1;
            object->items_left--;
            if (field->is_pooled)
                jfr_varint(c, rest);
            else if (field->type->kind != JFR_OBJECT)
                pass_plain(c, field->type->kind, rest);
            else if (depth == JFR_MOST_NESTING)
                jfr_fail(c, rest->data, "values are nested too deeply");
            else if (!field->type->field_count) /* Values of no size could take for ever. */
                jfr_fail(c, rest->data, "a value is of a type that has no fields");
            else
                open[depth++] = open_object(c, field->type);
        } else if (object->next < object->end) {
            const struct jfr_field *field = object->next++;
            if (out && depth == 1 && field->name != JFR_OTHER)
                out->members[field->name] = (struct jfr_member){field, rest->data};
            object->items_left = field->is_array ? jfr_count(c, rest) : 1;
        } else {
            depth--;
        }
    }
}

struct jfr_value jfr_item(struct jfr_chunk *c, const struct jfr_field *field, struct span *rest)
{
    return field->is_pooled ? look_up(c, field->type, jfr_varint(c, rest))
                            : (struct jfr_value){field->type, *rest};
}

/* ---- Members ---- */

struct jfr_value jfr_follow(struct jfr_chunk *c, struct jfr_member member)
{
    if (!member.field || member.field->is_array || c->failed)
        return (struct jfr_value){0};
    struct span rest = rest_of_chunk(c, member.at);
    return jfr_item(c, member.field, &rest);
}

int64_t jfr_integer(struct jfr_chunk *c, struct jfr_member member)
{
    struct jfr_value value = jfr_follow(c, member);
    switch (value.type ? value.type->kind : JFR_OBJECT) {
    case JFR_BYTE:
        return take_byte(c, &value.bytes);
    case JFR_SHORT:
        return (int16_t)jfr_varint(c, &value.bytes);
    case JFR_INT:
        return (int32_t)jfr_varint(c, &value.bytes);
    case JFR_LONG:
        return (int64_t)jfr_varint(c, &value.bytes);
    default:
        return 0;
    }
}

struct span jfr_text(struct jfr_chunk *c, struct jfr_member member, struct buffer *out)
{
    struct jfr_value value = jfr_follow(c, member);
    if (value.type && value.type->kind == JFR_OBJECT) {
        struct jfr_object symbol;
        jfr_object(c, value.type, &value.bytes, &symbol);
        value = jfr_follow(c, symbol.members[JFR_SYMBOL_TEXT]);
    }
    out->size = 0;
    if (value.type && value.type->kind == JFR_STRING)
        jfr_string(c, &value.bytes, out);
    return buffer_span(out);
}

size_t jfr_array(struct jfr_chunk *c, struct jfr_member member, struct span *items)
{
    if (!member.field || !member.field->is_array)
        return 0;
    *items = rest_of_chunk(c, member.at);
    return jfr_count(c, items);
}
