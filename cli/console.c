#include "cli/console.h"

#include "schema/support/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct screen screen_of(FILE *stream)
{
    struct screen screen = {.is_terminal = isatty(fileno(stream))};
    struct winsize size;
    int64_t columns;
    screen.has_colour =
        screen.is_terminal && !span_of(getenv("NO_COLOR")).size && !span_is(span_of(getenv("TERM")), "dumb");
    if (screen.is_terminal && ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col)
        screen.width = size.ws_col;
    else if (span_integer(span_of(getenv("COLUMNS")), &columns) && columns > 0)
        screen.width = (size_t)columns;
    return screen;
}

/* Controls, and the marks that make a terminal show text in another order. */
static bool steers(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x202a && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

void console_add_text(struct buffer *out, struct span text, bool keeps_lines)
{
    while (text.size) {
        uint32_t c = 0;
        size_t size, plain = 0;
        while ((size = text_decode(span_tail(text, plain), &c)) && (!steers(c) || (keeps_lines && c == '\n')))
            plain += size;
        if (plain)
            buffer_add(out, span_head(text, size = plain));
        else if (size > 1)
            buffer_format(out, "\\u%04x", c);
        else
            buffer_format(out, "\\x%02x", (unsigned char)text.data[0]);
        text = span_tail(text, size ? size : 1);
    }
}

static void say(const struct console *console, const char *text, bool keeps_lines)
{
    struct buffer shown = {0};
    console_add_text(&shown, span_of(text), keeps_lines);
    fprintf(console->err, "%s\n", shown.failed ? "profdb: out of memory" : buffer_text(&shown));
    buffer_free(&shown);
}

void console_say(const struct console *console, const char *format, ...)
{
    char line[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    say(console, line, false);
}

void console_complain(const struct console *console, const struct error *err)
{
    char text[sizeof *err + sizeof "profdb: \nhint: "];
    snprintf(text, sizeof text, "profdb: %s%s%s", err->message, err->hint[0] ? "\nhint: " : "", err->hint);
    say(console, text, true);
}
