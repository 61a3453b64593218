/* Has Graphviz draw a graph. */
#include "cli/pictures/dot.h"

#include "cli/render/document.h"
#include "schema/support/program.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { POLL_MS = 20, BLOCK = 16384 };

static bool run_dot(const struct dot_drawing *d, struct buffer *out, struct error *err)
{
    const struct program_call call = {
        .words = (const char *[]){"dot", d->form == DOT_PNG ? "-Tpng" : "-Tsvg", NULL},
        .input = d->text,
        .if_missing = "install Graphviz (apt install graphviz), or write --format dot",
        .if_failed = "draw fewer functions with --max-nodes, or write --format dot"};
    struct program dot;
    if (!program_start(&call, &dot, err))
        return false;
    for (bool has_ended = false; !has_ended;) {
        char block[BLOCK];
        if (d->should_stop && d->should_stop(d->context))
            kill(dot.id, SIGKILL);
        if (poll(&(struct pollfd){dot.output, POLLIN}, 1, POLL_MS) <= 0)
            continue;
        ssize_t size = read(dot.output, block, sizeof block);
        buffer_add_bytes(out, block, size > 0 ? (size_t)size : 0);
        has_ended = size == 0 || (size < 0 && errno != EINTR);
    }
    return program_finish(&dot, err) && (!out->failed || fail_memory(err));
}

bool dot_draw(const struct dot_drawing *drawing, struct buffer *out, struct error *err)
{
    if (drawing->form == DOT_PNG)
        return run_dot(drawing, out, err);
    struct buffer svg = {0};
    struct span prolog, element, end;
    bool ok =
        run_dot(drawing, &svg, err) && ((span_split(buffer_span(&svg), "<svg", &prolog, &element) &&
                                         span_split_last(element, "</svg>", &element, &end)) ||
                                        fail(err, "check that 'dot' is Graphviz's", "dot wrote no SVG"));
    if (ok) {
        buffer_add(out, drawing->form == DOT_SVG ? prolog : span_of(""));
        buffer_add_text(out, "<svg");
        buffer_add(out, element);
        if (drawing->form == DOT_SVG)
            buffer_format(out, "<style><![CDATA[\n%s]]></style>\n", assets[ASSET_GRAPH_STYLE].text);
        buffer_add_text(out, "</svg>\n");
    }
    buffer_free(&svg);
    return ok;
}
