/* Has Graphviz draw a graph. */
#include "cli/pictures/dot.h"

#include "schema/support/program.h"

bool dot_draw(struct span text, struct span format, struct buffer *out, struct error *err)
{
    struct program_call call = {
        .words = (const char *[]){"dot", span_is(format, "png") ? "-Tpng" : "-Tsvg", NULL},
        .input = text,
        .if_missing = "install Graphviz (apt install graphviz), or write --format dot",
        .if_failed = "draw fewer functions with --max-nodes, or write --format dot"};
    return program_run(&call, out, NULL, err);
}
