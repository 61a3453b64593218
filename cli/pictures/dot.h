/* A call graph in Graphviz's language, and as Graphviz draws it. */
#ifndef CLI_PICTURES_DOT_H
#define CLI_PICTURES_DOT_H

#include "query/pictures/call_graph.h"

void dot_write(struct buffer *out, const struct drawn_graph *graph);

/* Has the program `dot` lay the text out, and adds the picture. `format` is "svg" or "png". */
bool dot_draw(struct span text, struct span format, struct buffer *out, struct error *err);

#endif
