/* A call graph in Graphviz's language, and as Graphviz draws it. */
#ifndef CLI_PICTURES_DOT_H
#define CLI_PICTURES_DOT_H

#include "query/pictures/call_graph.h"

/* `links` is NULL, or has a URL for each node. The graph is then part of a page, which has its heading. */
void dot_write(struct buffer *out, const struct drawn_graph *graph, const char *const *links);

/* Set the first. */
struct dot_drawing {
    struct span text;
    enum { DOT_PNG, DOT_SVG, DOT_IN_PAGE } form; /* The last is an <svg> element, which graph.css colours. */
    bool (*should_stop)(void *context);          /* asked many times a second; may be NULL */
    void *context;
};

/* Has the program `dot` lay the text out, and adds the picture. */
bool dot_draw(const struct dot_drawing *drawing, struct buffer *out, struct error *err);

#endif
