#include "schema/support/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Adds as much as fits. A line break in a name would pass for the start of another message. */
static void append_on_one_line(char *out, size_t room, const char *text)
{
    size_t used = strlen(out);
    for (; *text && used + (*text == '\n' ? strlen(SHOWN_LINE_BREAK) : 1) < room; text++) {
        if (*text == '\n')
            used += (size_t)snprintf(out + used, room - used, SHOWN_LINE_BREAK);
        else
            out[used++] = *text;
    }
    out[used] = 0;
}

__attribute__((format(printf, 3, 0))) static void append_format(char *out, size_t room, const char *format,
                                                                va_list args)
{
    char text[sizeof((struct error *)0)->message];
    vsnprintf(text, sizeof text, format, args);
    append_on_one_line(out, room, text);
}

void error_set(struct error *err, struct where at, const char *hint, const char *format, ...)
{
    struct error made;
    made.lacks_room = false;
    made.message[0] = made.hint[0] = 0;
    va_list args;
    va_start(args, format);
    append_format(made.message, sizeof made.message, format, args);
    va_end(args);
    append_on_one_line(made.hint, sizeof made.hint, hint ? hint : "");
    error_locate(&made, at);
    *err = made;
}

void error_hint(struct error *err, const char *format, ...)
{
    char hint[sizeof err->hint] = "";
    va_list args;
    va_start(args, format);
    append_format(hint, sizeof hint, format, args);
    va_end(args);
    memcpy(err->hint, hint, sizeof hint);
}

void error_prefix(struct error *err, const char *format, ...)
{
    char message[sizeof err->message] = "";
    va_list args;
    va_start(args, format);
    append_format(message, sizeof message, format, args);
    va_end(args);
    size_t used = strlen(message);
    memcpy(message + used, err->message, strnlen(err->message, sizeof message - 1 - used));
    memcpy(err->message, message, sizeof message);
}

void error_add_line(struct error *err, const char *format, ...)
{
    size_t used = strlen(err->message);
    snprintf(err->message + used, sizeof err->message - used, "\n  ");
    va_list args;
    va_start(args, format);
    append_format(err->message, sizeof err->message, format, args);
    va_end(args);
}

void error_locate(struct error *err, struct where at)
{
    if (at.file && at.line >= 0)
        error_prefix(err, "%.900s:%" PRId64 ": ", at.file, at.line);
    else if (at.file && at.offset >= 0)
        error_prefix(err, "%.900s: byte %" PRId64 ": ", at.file, at.offset);
    else if (at.file)
        error_prefix(err, "%.900s: ", at.file);
}
