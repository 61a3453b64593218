#include "cli/progress.h"

#include "schema/support/clock.h"

enum { BAR_WIDTH = 20, AROUND_BAR = 12 };
static const double first_delay = 0.3, later_delay = 0.1;

struct progress_bar progress_start(const struct console *console)
{
    struct screen screen = screen_of(console->err);
    return (struct progress_bar){screen.is_terminal ? console->err : NULL, screen.width ? screen.width : 80,
                                 clock_seconds() + first_delay};
}

void progress_show(struct progress_bar *bar, const char *what, double done)
{
    if (!bar->stream || clock_seconds() < bar->next_time)
        return;
    struct buffer line = {0};
    done = done > 1 ? 1 : done;
    for (int i = 0; done >= 0 && i < BAR_WIDTH; i++)
        buffer_add_text(&line, i < done * BAR_WIDTH ? "\xe2\x96\x88" : "\xe2\x96\x91");
    if (done >= 0)
        buffer_format(&line, " %3.0f%% ", 100 * done);
    struct span name = span_base_name(span_of(what));
    console_add_text(&line, name.size + BAR_WIDTH + AROUND_BAR < bar->width ? name : span_of(""), false);
    fprintf(bar->stream, "\r%s\x1b[K", buffer_text(&line));
    fflush(bar->stream);
    buffer_free(&line);
    bar->is_drawn = true;
    bar->next_time = clock_seconds() + later_delay;
}

void progress_clear(struct progress_bar *bar)
{
    if (bar->is_drawn)
        fputs("\r\x1b[K", bar->stream);
    bar->is_drawn = false;
}
