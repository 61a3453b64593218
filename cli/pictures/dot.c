#include "cli/pictures/dot.h"

#include "cli/console.h"
#include "cli/pictures/colours.h"
#include "cli/pictures/labels.h"
#include "query/table/figures.h"

#include <math.h>

enum { LONGEST_LABEL = 48, LONGEST_TOOLTIP = 400 };

struct writing {
    struct buffer *out, room;
    const struct drawn_graph *graph;
    const struct sides *sides;
    const char *const *links;
};

/* Within quotes, Graphviz gives a meaning to backslashes and to HTML's entities. It reads a tooltip's
 * backslashes twice over. */
static void add_text(struct buffer *out, struct span text, const char *backslash)
{
    struct buffer shown = {0};
    console_add_text(&shown, text, false);
    for (struct span rest = buffer_span(&shown); rest.size;) {
        if (span_skip(&rest, "&")) {
            buffer_add_text(out, "&amp;");
        } else if (span_skip(&rest, "\\")) {
            buffer_add_text(out, backslash);
        } else if (span_skip(&rest, "\xef\xbf\xbe") || span_skip(&rest, "\xef\xbf\xbf")) {
            buffer_add_text(out, "\xef\xbf\xbd"); /* XML has no way to write those two. */
        } else {
            buffer_add_text(out, rest.data[0] == '"' ? "\\" : "");
            buffer_add_char(out, rest.data[0]);
            rest = span_tail(rest, 1);
        }
    }
    out->failed |= shown.failed;
    buffer_free(&shown);
}

static void add_line(struct buffer *out, const char *text, const char *end)
{
    add_text(out, span_head(span_of(text), strnlen(text, 2000)), "\\\\");
    buffer_add_text(out, end);
}

static double share(const struct writing *w, struct value cost)
{
    return share_of(cost, value_real(w->sides->whole[SIDE_NEW]));
}

static double heat(const struct writing *w, struct value now, struct value before)
{
    return sides_heat(w->sides, (const double[]){value_as_real(now), value_as_real(before)});
}

static void add_cost(struct writing *w, const char *before, struct value cost, struct value base)
{
    const char *unit = w->sides->about.unit;
    if (cost.type != VALUE_NULL)
        buffer_format(w->out, "%s%s (%s)", before, figure_cost(cost, unit).text,
                      figure_share(share(w, cost)).text);
    else if (base.type != VALUE_NULL)
        buffer_format(w->out, "%sgone", before);
    if (base.type != VALUE_NULL)
        buffer_format(w->out, ", was %s", figure_cost(base, unit).text);
}

static void add_node_label(struct writing *w, const struct value *row)
{
    const struct table *nodes = &w->graph->nodes;
    struct span kind = value_as_span(table_cell(nodes, row, "total_kind"));
    struct value calls = table_cell(nodes, row, "calls"), file = table_cell(nodes, row, "file_name");
    add_line(w->out, label_of(&w->room, table_cell(nodes, row, "function").text, LONGEST_LABEL).data, "");
    if (table_cell(nodes, row, "is_namesake").integer && file.type == VALUE_TEXT) {
        buffer_add_text(w->out, "\\n");
        add_line(w->out, label_of(&w->room, file.text, LONGEST_LABEL).data, "");
    }
    add_cost(w, "\\nself ", table_cell(nodes, row, "self"), table_cell(nodes, row, "base_self"));
    struct figure before = {"\\ntotal "};
    if (span_is(kind, "range"))
        snprintf(before.text, sizeof before.text, "\\ntotal %.60s to ",
                 figure_cost(table_cell(nodes, row, "total_min"), w->sides->about.unit).text);
    add_cost(w, span_is(kind, "estimate") ? "\\ntotal about " : before.text, table_cell(nodes, row, "total"),
             table_cell(nodes, row, "base_total"));
    if (value_as_real(calls) > 0)
        buffer_format(w->out, "\\n%s call%s", figure_count(calls).text, value_as_real(calls) == 1 ? "" : "s");
    if (w->sides->has_base && table_cell(nodes, row, "base_self").type == VALUE_NULL)
        buffer_add_text(w->out, "\\nnew");
}

static void add_node(struct writing *w, const struct value *row, const char *link)
{
    const struct table *nodes = &w->graph->nodes;
    struct value self = table_cell(nodes, row, "self"), total = table_cell(nodes, row, "total");
    double self_heat = heat(w, self, table_cell(nodes, row, "base_self"));
    double total_heat = heat(w, total, table_cell(nodes, row, "base_total"));
    struct colour fill = w->sides->has_base
                             ? colour_of_heat(fabs(self_heat) > fabs(total_heat) ? self_heat : total_heat)
                             : colour_of_share(share(w, total.type == VALUE_NULL ? self : total));
    buffer_format(w->out, "  n%lld [label=\"", (long long)table_cell(nodes, row, "node").integer);
    add_node_label(w, row);
    buffer_add_text(w->out, "\", tooltip=\"");
    add_text(w->out, label_of(&w->room, table_cell(nodes, row, "function").text, LONGEST_TOOLTIP),
             "\\\\\\\\");
    if (span_of(link).size) {
        buffer_add_text(w->out, "\", href=\"");
        add_text(w->out, span_of(link), "");
    }
    buffer_format(w->out, "\", fillcolor=\"%s\", fontsize=%.0f%s];\n", fill.text,
                  10 + 14 * sqrt(fmin(1, fabs(share(w, self)))),
                  self.type == VALUE_NULL ? ", style=\"rounded,filled,dashed\"" : "");
}

static void start_cycle(struct writing *w, const struct value *row)
{
    const struct table *nodes = &w->graph->nodes;
    long long cycle = table_cell(nodes, row, "cycle").integer;
    buffer_format(
        w->out,
        "  subgraph cluster_%lld {\n  style=\"rounded,filled\"; color=\"#8d7ad6\"; fillcolor=\"#f6f3ff\"; "
        "fontcolor=\"#55429e\"; fontsize=12; tooltip=\"cycle %lld\";\n  label=\"cycle %lld, %s",
        cycle, cycle, cycle, figure_plural(table_cell(nodes, row, "cycle_size").integer, "function").text);
    add_cost(w,
             span_is(value_as_span(table_cell(nodes, row, "cycle_total_kind")), "exact") ? ": " : ": about ",
             table_cell(nodes, row, "cycle_total"), value_null());
    buffer_add_text(w->out, "\";\n");
}

static void add_nodes(struct writing *w)
{
    const struct table *nodes = &w->graph->nodes;
    int64_t open_cycle = 0;
    for (size_t i = 0; i < table_row_count(nodes); i++) {
        const struct value *row = table_row(nodes, i);
        int64_t cycle = value_as_integer(table_cell(nodes, row, "cycle"));
        if (cycle != open_cycle) {
            buffer_add_text(w->out, open_cycle ? "  }\n" : "");
            start_cycle(w, row);
            open_cycle = cycle;
        }
        add_node(w, row, w->links ? w->links[i] : NULL);
    }
    buffer_add_text(w->out, open_cycle ? "  }\n" : "");
}

static void add_edge(struct writing *w, const struct value *row)
{
    const struct table *edges = &w->graph->edges;
    struct value cost = table_cell(edges, row, "cost"), base = table_cell(edges, row, "base_cost");
    struct value calls = table_cell(edges, row, "calls");
    bool is_gone = cost.type == VALUE_NULL && base.type != VALUE_NULL;
    double size = sqrt(fmin(1, fabs(share(w, is_gone ? base : cost))));
    double change = w->sides->has_base ? heat(w, cost, base) : 0;
    buffer_format(w->out, "  n%lld -> n%lld [label=\" %s",
                  (long long)table_cell(edges, row, "caller").integer,
                  (long long)table_cell(edges, row, "callee").integer,
                  is_gone ? "gone" : figure_cost(cost, w->sides->about.unit).text);
    if (value_as_real(calls) > 0)
        buffer_format(w->out, "%s%s\xc3\x97", cost.type == VALUE_NULL ? "" : "\\n ",
                      figure_count(calls).text);
    buffer_format(w->out, "\", penwidth=%.1f, weight=%.0f%s%s];\n", 0.7 + 5 * size, 1 + 20 * size,
                  change > 0.25    ? ", color=\"#e0483a\""
                  : change < -0.25 ? ", color=\"#3584e4\""
                                   : "",
                  is_gone ? ", style=dashed" : "");
}

void dot_write(struct buffer *out, const struct drawn_graph *graph, const char *const *links)
{
    struct writing w = {out, {0}, graph, &graph->sides, links};
    const struct table *about = &graph->sides.about;
    buffer_add_text(out,
                    "digraph calls {\n  graph [fontname=Helvetica, fontsize=15, labelloc=t, labeljust=l, "
                    "pad=0.3, nodesep=0.25, ranksep=0.3, newrank=true];\n  label=\"");
    if (!links)
        add_line(out, about->title, "\\l");
    for (size_t i = 0; !links && i < about->headers.count; i++)
        add_line(out, about->headers.items[i], "\\l");
    buffer_add_text(
        out, " \";\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, color=\"#9aa1ad\", "
             "fontcolor=\"#1b1f27\", margin=\"0.14,0.07\"];\n"
             "  edge [fontname=Helvetica, fontsize=9, color=\"#8b93a1\", fontcolor=\"#5f6877\", "
             "arrowsize=0.7];\n");
    add_nodes(&w);
    for (size_t i = 0; i < table_row_count(&graph->edges); i++)
        add_edge(&w, table_row(&graph->edges, i));
    for (size_t i = 0; i < table_row_count(&graph->bridges); i++)
        buffer_format(out, "  n%lld -> n%lld [style=dotted];\n",
                      (long long)table_row(&graph->bridges, i)[0].integer,
                      (long long)table_row(&graph->bridges, i)[1].integer);
    buffer_add_text(out, "}\n");
    out->failed |= w.room.failed;
    buffer_free(&w.room);
}
