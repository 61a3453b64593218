/* The one growable string. All zeros is an empty buffer.
 * Once memory has run out, additions do nothing and `failed` stays set: check it when the text
 * is complete. */
#ifndef SCHEMA_SUPPORT_BUFFER_H
#define SCHEMA_SUPPORT_BUFFER_H

#include "schema/support/error.h"
#include "schema/support/span.h"

struct buffer {
    char *data;
    size_t size, capacity;
    bool failed;
};

/* Makes room for `more` bytes and a final NUL. */
bool buffer_reserve(struct buffer *buffer, size_t more);

static inline void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t size)
{
    if (size && (size < buffer->capacity - buffer->size || buffer_reserve(buffer, size))) {
        memcpy(buffer->data + buffer->size, bytes, size);
        buffer->size += size;
    }
}

static inline void buffer_add(struct buffer *buffer, struct span text)
{
    buffer_add_bytes(buffer, text.data, text.size);
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add_bytes(buffer, &c, 1);
}

static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->data ? buffer->data : "", buffer->size};
}

void buffer_add_integer(struct buffer *buffer, int64_t value);
PRINTF_LIKE(2) void buffer_format(struct buffer *buffer, const char *format, ...);

/* The contents with a final NUL, valid until the next change. Never NULL. */
const char *buffer_text(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
