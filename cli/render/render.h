/* Renderers, which show any report and never query. Whoever opened the stream checks it for write errors. */
#ifndef CLI_RENDER_RENDER_H
#define CLI_RENDER_RENDER_H

#include "cli/console.h"
#include "query/table/figures.h"
#include "query/table/table.h"

enum link_kind {
    LINK_CELL,
    LINK_FRAME,     /* from one name of a cell that holds a path */
    LINK_HEADING,   /* to the report sorted by that column; there is no row */
    LINK_CHILDREN,  /* to a page with a tree's row and its children */
    LINK_MORE_ROWS, /* to the report with more rows; there is no column or row */
};

struct link_place {
    enum link_kind kind;
    const struct table *section;
    const struct column *column;
    const struct value *row;
    struct span frame; /* for LINK_FRAME */
};

/* `url_of` gives the URL that a place leads to; NULL or an empty one if there is none. */
struct linker {
    const char *(*url_of)(const struct link_place *place, void *context);
    void *context;
};

struct render_options {
    struct screen screen;
    bool is_raw; /* CSV and TSV do not guard formulas. */
};

struct renderer {
    const char *name;
    bool is_for_people;
    bool (*write)(struct table *table, const struct render_options *options, FILE *out, struct error *err);
};

extern const struct renderer text_renderer, csv_renderer, tsv_renderer, json_renderer, markdown_renderer,
    html_renderer;

/* NULL if there is none. */
const struct renderer *renderer_named(struct span name);

/* Writes the results of a user's statements, a section for each, so that no row or column is lost. */
bool render_results(const struct renderer *renderer, struct table *table,
                    const struct render_options *options, FILE *out, struct error *err);

/* For a table that omits rows: "... 376 more rows; --limit 0 shows all". */
struct figure render_omitted(const struct table *table);

/* Adds a text as a field of CSV or TSV: quoted if need be and, unless `is_raw`, safe from being run. */
void render_add_field(struct buffer *out, struct span text, char separator, bool is_raw);

/* Writes the buffer's text and empties it. False if memory had run out. */
bool render_flush(struct buffer *text, FILE *out, struct error *err);

#endif
