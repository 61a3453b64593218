/* Where the program reads and prints. Tests give it files of their own. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "schema/support/buffer.h"

#include <stdio.h>

struct console {
    FILE *in, *out, *err;
};

/* How to draw on a stream. */
struct screen {
    bool is_terminal, has_colour; /* Colour needs a terminal, and no $NO_COLOR. */
    size_t width;                 /* the terminal's, else $COLUMNS, else 0 for no limit */
};

struct screen screen_of(FILE *stream);

/* Adds the text with each control character and invalid byte spelled out, so that it cannot steer a terminal.
 * With `keeps_lines`, line feeds stay. */
void console_add_text(struct buffer *out, struct span text, bool keeps_lines);

/* One line on standard error, made harmless in the same way. */
PRINTF_LIKE(2) void console_say(const struct console *console, const char *format, ...);

/* "profdb: MESSAGE", then "hint: HINT". */
void console_complain(const struct console *console, const struct error *err);

#endif
