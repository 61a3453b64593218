#include "cli/render/markup.h"

#include "cli/console.h"
#include "schema/support/text.h"

#include <stdarg.h>

static const char *entity_of(uint32_t c)
{
    switch (c) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case '\t':
        return "\t";
    case 0xfffe: /* XML has no way to write these two. */
        return "\\ufffe";
    case 0xffff:
        return "\\uffff";
    default:
        return NULL;
    }
}

void markup_add_text(struct buffer *out, struct span text)
{
    while (text.size) {
        uint32_t c = 0;
        size_t size = text_decode(text, &c);
        const char *entity = size ? entity_of(c) : NULL;
        size = size ? size : 1;
        if (entity)
            buffer_add_text(out, entity);
        else
            console_add_text(out, span_head(text, size), true);
        text = span_tail(text, size);
    }
}

/* Adds the argument for the conversion that `rest` starts with, and moves past that. */
static void add_argument(struct buffer *out, struct span *rest, va_list *args)
{
    if (span_skip(rest, "s")) {
        markup_add_text(out, span_of(va_arg(*args, const char *)));
    } else if (span_skip(rest, ".*s")) {
        size_t size = (size_t)va_arg(*args, int);
        markup_add_text(out, (struct span){va_arg(*args, const char *), size});
    } else if (span_skip(rest, "d")) {
        buffer_format(out, "%d", va_arg(*args, int));
    } else if (span_skip(rest, "lld")) {
        buffer_add_integer(out, va_arg(*args, long long));
    } else if (span_skip(rest, "zu")) {
        buffer_format(out, "%zu", va_arg(*args, size_t));
    } else if (span_skip(rest, ".1f")) {
        buffer_format(out, "%.1f", va_arg(*args, double));
    } else if (span_skip(rest, ".2f")) {
        buffer_format(out, "%.2f", va_arg(*args, double));
    } else {
        span_skip(rest, "%");
        buffer_add_char(out, '%');
    }
}

void markup(struct buffer *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct span rest = span_of(format);
    for (struct span plain; span_split(rest, "%", &plain, &rest); add_argument(out, &rest, &args))
        buffer_add(out, plain);
    buffer_add(out, rest);
    va_end(args);
}

void markup_add_json(struct buffer *out, struct span text)
{
    buffer_add_char(out, '"');
    while (text.size) {
        uint32_t c = 0;
        size_t size, plain = 0;
        while ((size = text_decode(span_tail(text, plain), &c)) && c >= ' ' && c != '\\' && !entity_of(c))
            plain += size;
        if (plain)
            buffer_add(out, span_head(text, size = plain));
        else if (!size)
            buffer_format(out, "\\\\x%02x", (unsigned char)text.data[0]);
        else
            buffer_format(out, "\\u%04x", c);
        text = span_tail(text, size ? size : 1);
    }
    buffer_add_char(out, '"');
}

void markup_add_url_part(struct buffer *out, struct span text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c && strchr("-._~@,:/", c)))
            buffer_add_char(out, c);
        else
            buffer_format(out, "%%%02X", (unsigned char)c);
    }
}
