#include "schema/support/buffer.h"

#include "schema/support/array.h"

#include <stdarg.h>
#include <stdio.h>

bool buffer_reserve(struct buffer *buffer, size_t more)
{
    size_t wanted = buffer->size + more + 1;
    if (!buffer->failed && wanted > more && wanted > buffer->capacity)
        buffer->data = array_grow(buffer->data, &buffer->capacity, wanted < 64 ? 64 : wanted, 1);
    buffer->failed |= wanted <= more || wanted > buffer->capacity;
    return !buffer->failed;
}

void buffer_add_integer(struct buffer *buffer, int64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[--start] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        digits[--start] = '-';
    buffer_add_bytes(buffer, digits + start, sizeof digits - start);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 64; buffer_reserve(buffer, room);) {
        va_list args;
        va_start(args, format);
        int size = vsnprintf(buffer->data + buffer->size, buffer->capacity - buffer->size, format, args);
        va_end(args);
        room = (size_t)size;
        if (size >= 0 && room < buffer->capacity - buffer->size) {
            buffer->size += room;
            return;
        }
    }
}

const char *buffer_text(struct buffer *buffer)
{
    if (!buffer->data)
        return "";
    buffer->data[buffer->size] = 0;
    return buffer->data;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
