#include "cli/pictures/labels.h"

#include "cli/console.h"
#include "schema/names.h"

/* The bytes that the first `characters` take. */
static size_t bytes_of(struct span text, size_t characters)
{
    size_t size = 0;
    for (; size < text.size && characters; characters--)
        do
            size++;
        while (size < text.size && (text.data[size] & 0xc0) == 0x80);
    return size;
}

struct span label_of(struct buffer *room, const char *name, size_t most)
{
    struct buffer plain = {0}, shown = {0};
    name_demangle(&plain, span_of(name));
    console_add_text(&shown, buffer_span(&plain), false);
    struct span text = buffer_span(&shown);
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++)
        length += (text.data[i] & 0xc0) != 0x80;
    room->size = 0;
    if (length > most) {
        size_t head = most / 3, tail = most > head ? most - head - 1 : 0;
        buffer_add(room, span_head(text, bytes_of(text, head)));
        buffer_add_text(room, "\xe2\x80\xa6");
        text = span_tail(text, bytes_of(text, length - tail));
    }
    buffer_add(room, text);
    room->failed |= plain.failed || shown.failed;
    buffer_free(&plain);
    buffer_free(&shown);
    return span_of(buffer_text(room));
}
