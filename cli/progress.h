/* A progress bar on standard error, if that is a terminal and the work takes long. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/console.h"

struct progress_bar {
    FILE *stream; /* NULL if there is no terminal */
    size_t width;
    double next_time;
    bool is_drawn;
};

struct progress_bar progress_start(const struct console *console);

/* `done` is a fraction, or negative if it is not known. It draws a few times a second at most. */
void progress_show(struct progress_bar *bar, const char *what, double done);

/* Call it before anything else is printed. */
void progress_clear(struct progress_bar *bar);

#endif
