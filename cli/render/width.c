#include "cli/render/width.h"

#include "schema/support/text.h"

#include <wchar.h>

/* Removes the first character, and gives its width. */
static size_t take_character(struct span *text)
{
    uint32_t c = (unsigned char)text->data[0];
    size_t size = c < 0x80 ? 1 : text_decode(*text, &c);
    *text = span_tail(*text, size ? size : 1);
    int width = c < 0x80 ? 1 : wcwidth((wchar_t)c);
    return width < 0 ? 1 : (size_t)width;
}

size_t width_of(struct span text)
{
    size_t width = 0;
    while (text.size)
        width += take_character(&text);
    return width;
}

void width_add_shortened(struct buffer *out, struct span text, size_t width, bool cuts_front)
{
    size_t left = width_of(text);
    if (left <= width || !width) {
        buffer_add(out, text);
        return;
    }
    size_t room = width - 1, front = cuts_front ? 0 : room / 2, used = 0;
    struct span rest = text;
    for (struct span next = rest; front; rest = next) {
        size_t more = take_character(&next);
        if (used + more > front)
            break;
        used += more;
    }
    buffer_add(out, span_head(text, text.size - rest.size));
    buffer_add_text(out, "…");
    while (left > room)
        left -= take_character(&rest);
    buffer_add(out, rest);
}

static void add_wrapped_line(struct buffer *out, struct span line, size_t width)
{
    size_t used = 0;
    for (struct span word; span_next_word(&line, &word);) {
        size_t more = width_of(word);
        if (used) {
            bool fits = used + 1 + more <= width;
            buffer_add_char(out, fits ? ' ' : '\n');
            used = fits ? used + 1 : 0;
        }
        buffer_add(out, word);
        used += more;
    }
}

void width_add_wrapped(struct buffer *out, struct span text, size_t width)
{
    const char *separator = "";
    for (struct span line; span_next(&text, '\n', &line); separator = "\n") {
        buffer_add_text(out, separator);
        line = span_trim_right(line);
        if (!width || span_starts(line, " ") || width_of(line) <= width)
            buffer_add(out, line);
        else
            add_wrapped_line(out, line, width);
    }
}
