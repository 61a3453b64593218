/* Line charts of runs, as SVG within a page. They stretch to any width without stretching their text. */
#ifndef CLI_PICTURES_CHART_H
#define CLI_PICTURES_CHART_H

#include "cli/render/render.h"

/* The table has a row for each run, oldest first, with the columns run, name, commit and taken_at. A row
 * whose `kind` is not NULL is marked, with its commit. */
struct chart {
    const struct table *table;
    const char *column;          /* a cost or a share */
    const struct linker *linker; /* for the runs; may be NULL */
    bool is_small;               /* It has no axes, and no links. */
    size_t first, count;         /* the rows to draw; a count of 0 is all */
    const char *finding;         /* whose mark has a label however close the others are; may be NULL */
};

/* Of the rows, it draws those with the first one's `metric` and `runner`. */
void chart_add(struct buffer *out, const struct chart *chart);

/* A card with that title for each metric and runner that the table has. */
void chart_add_cards(struct buffer *out, const struct chart *chart, const char *title);

#endif
