/* Protobuf's wire format: a message is a run of fields, each a varint key and a value. */
#ifndef INGEST_INPUT_PROTOBUF_H
#define INGEST_INPUT_PROTOBUF_H

#include "schema/support/buffer.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

struct field {
    uint64_t number, varint; /* `varint` is 0 for the other types */
    enum wire_type type;
    /* The value's bytes. A varint's are its own, so a lone element reads like a packed list. */
    struct span bytes;
};

/* These are false, and leave `rest` as it was, if it is empty, cut off or malformed. */
static inline bool protobuf_varint(struct span *rest, uint64_t *out)
{
    enum { MOST_BYTES = 10 };
    uint64_t value = 0;
    for (size_t i = 0; i < rest->size && i < MOST_BYTES; i++) {
        uint8_t byte = (uint8_t)rest->data[i];
        value |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80) {
            *out = value;
            *rest = span_tail(*rest, i + 1);
            return true;
        }
    }
    return false;
}

/* For fixed64 and double. */
static inline bool protobuf_fixed64(struct span *rest, uint64_t *out)
{
    if (rest->size < sizeof *out)
        return false;
    *out = 0;
    for (size_t i = 0; i < sizeof *out; i++)
        *out |= (uint64_t)(uint8_t)rest->data[i] << 8 * i;
    *rest = span_tail(*rest, sizeof *out);
    return true;
}

static inline bool protobuf_field(struct span *rest, struct field *out)
{
    struct span after = *rest;
    uint64_t key, size = 0;
    if (!protobuf_varint(&after, &key))
        return false;
    *out = (struct field){.number = key >> 3, .type = (enum wire_type)(key & 7)};
    struct span end = after;
    if (out->type == WIRE_VARINT && protobuf_varint(&end, &out->varint))
        size = after.size - end.size;
    else if (out->type == WIRE_FIXED64 || out->type == WIRE_FIXED32)
        size = out->type == WIRE_FIXED64 ? 8 : 4;
    else if (out->type != WIRE_BYTES || !protobuf_varint(&after, &size))
        return false;
    if (!out->number || size > after.size)
        return false;
    out->bytes = span_head(after, (size_t)size);
    *rest = span_tail(after, (size_t)size);
    return true;
}

/* Puts each varint field below `count` at its number in `out`, and 0 where absent. False if malformed. */
static inline bool protobuf_numbers(struct span message, uint64_t *out, size_t count)
{
    memset(out, 0, count * sizeof *out);
    for (struct field field; protobuf_field(&message, &field);)
        if (field.type == WIRE_VARINT && field.number < count)
            out[field.number] = field.varint;
    return !message.size;
}

/* ---- Writing ---- */

static inline void protobuf_add_varint(struct buffer *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        buffer_add_char(out, (char)(number | 0x80));
    buffer_add_char(out, (char)number);
}

static inline void protobuf_add_key(struct buffer *out, unsigned field, enum wire_type type)
{
    protobuf_add_varint(out, field << 3 | type);
}

/* Leaves out 0, which is what an absent field means. */
static inline void protobuf_add_number(struct buffer *out, unsigned field, uint64_t number)
{
    if (number) {
        protobuf_add_key(out, field, WIRE_VARINT);
        protobuf_add_varint(out, number);
    }
}

static inline void protobuf_add_fixed64(struct buffer *out, unsigned field, uint64_t number)
{
    protobuf_add_key(out, field, WIRE_FIXED64);
    for (size_t i = 0; i < sizeof number; i++)
        buffer_add_char(out, (char)(number >> 8 * i));
}

static inline void protobuf_add_bytes(struct buffer *out, unsigned field, struct span bytes)
{
    protobuf_add_key(out, field, WIRE_BYTES);
    protobuf_add_varint(out, bytes.size);
    buffer_add(out, bytes);
}

/* Empties `inner`. */
static inline void protobuf_add_inner(struct buffer *out, unsigned field, struct buffer *inner)
{
    protobuf_add_bytes(out, field, buffer_span(inner));
    out->failed |= inner->failed;
    inner->size = 0;
}

#endif
