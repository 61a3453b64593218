#include "schema/support/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *err, struct where at, const char *hint, const char *format, ...)
{
    struct error made;
    made.lacks_room = false;
    int used = 0;
    if (at.file && at.line >= 0)
        used = snprintf(made.message, sizeof made.message, "%.900s:%" PRId64 ": ", at.file, at.line);
    else if (at.file && at.offset >= 0)
        used = snprintf(made.message, sizeof made.message, "%.900s: byte %" PRId64 ": ", at.file, at.offset);
    else if (at.file)
        used = snprintf(made.message, sizeof made.message, "%.900s: ", at.file);
    va_list args;
    va_start(args, format);
    vsnprintf(made.message + used, sizeof made.message - (size_t)used, format, args);
    va_end(args);
    snprintf(made.hint, sizeof made.hint, "%s", hint ? hint : "");
    *err = made;
}

void error_hint(struct error *err, const char *format, ...)
{
    struct error made = *err;
    va_list args;
    va_start(args, format);
    vsnprintf(made.hint, sizeof made.hint, format, args);
    va_end(args);
    *err = made;
}

void error_locate(struct error *err, struct where at)
{
    error_set(err, at, err->hint, "%s", err->message);
}
