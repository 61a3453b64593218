#include "cli/pictures/dot.h"
#include "cli/pictures/request.h"

static bool draw(struct call *call, struct error *err)
{
    struct span format;
    struct picture_spec spec;
    struct drawn_graph graph = {0};
    struct buffer text = {0}, picture = {0};
    bool ok = picture_format(call, "dot|svg|png", &format, err) && graph_of_call(call, &spec, &graph, err) &&
              call_unlock(call, err);
    if (ok)
        dot_write(&text, &graph, NULL);
    if (ok && span_is(format, "dot"))
        ok = picture_write(call, &text, err);
    else if (ok)
        ok = (!text.failed || fail_memory(err)) &&
             dot_draw(&(struct dot_drawing){buffer_span(&text), span_is(format, "png") ? DOT_PNG : DOT_SVG},
                      &picture, err) &&
             picture_write(call, &picture, err);
    buffer_free(&text);
    buffer_free(&picture);
    drawn_graph_free(&graph);
    return ok;
}

static const struct option options[] = {
    {"base", "RUN", "colour by the change since this run"},
    {"max-nodes", "N", "draw the N costliest functions, or all if N is 0 (default: 50)"},
    {"format", "dot|svg|png", "the output format (default: by the suffix of -o, else dot)"},
    OUTPUT_OPTION,
    {0},
};

const struct command graph_command = {
    .name = "graph",
    .arguments = "RUN",
    .summary = "draw the call graph",
    .details =
        "A function's fill shows its total cost, the size of its text its self cost, and an edge's width "
        "the cost of the call. A cycle is a box around its members, with the cost of the whole cycle.\n"
        "SVG and PNG take Graphviz's program 'dot'.",
    .examples = "profdb graph latest -o calls.svg\n"
                "profdb graph latest --base latest~1 --max-nodes 30 -o change.png\n"
                "profdb graph callgrind.out.1234 > calls.dot",
    .options = {options, SCOPE_OPTIONS},
    .run = draw,
};
