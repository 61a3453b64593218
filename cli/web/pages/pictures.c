/* The flame graph and the call graph. */
#include "cli/web/links.h"

#include "cli/pictures/dot.h"
#include "cli/pictures/request.h"
#include "cli/render/document.h"
#include "cli/render/markup.h"

static bool show_flame(struct visit *visit, struct error *err)
{
    struct picture_spec spec;
    struct flame flame = {0};
    struct flame_links links = {0};
    bool ok = flame_of_call(&visit->call, &spec, &flame, err);
    if (ok) {
        visit->document_flags = DOCUMENT_FLAME | DOCUMENT_FILLED;
        link_frames(visit, &flame, &spec, &links);
        visit_add_heading(visit, flame.sides.about.title, &flame.sides.about);
        flame_add_html(&visit->content, &flame, &links);
    }
    flame_free(&flame);
    return ok;
}

/* A function that is gone is shown in the base. */
static const char *link_node(struct visit *visit, const struct drawn_graph *graph, const struct value *row)
{
    const struct table *nodes = &graph->nodes;
    enum side side = graph->sides.has_base && !table_cell(nodes, row, "self").type ? BASE : NEW;
    const char *name = link_function_name(visit, value_as_integer(table_cell(nodes, row, "function_id")),
                                          visit->subject.sides[side].runs.json, graph->sides.has_base,
                                          table_cell(nodes, row, "function").text);
    return link_to_side(visit, "function", side, CARRY_MEASURE, FIELDS({"function", name}));
}

/* Graphviz needs no lock. Without it the other views are whole, so its lack is a note. */
static bool draw(struct visit *visit, const struct drawn_graph *graph, struct error *err)
{
    size_t count = table_row_count(&graph->nodes);
    const char **links = arena_array(&visit->address.arena, count + 1, sizeof *links);
    struct buffer text = {0}, picture = {0};
    if (!links)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++)
        links[i] = link_node(visit, graph, table_row(&graph->nodes, i));
    dot_write(&text, graph, links);
    lease_unlock(&visit->lease);
    if (dot_draw(&(struct dot_drawing){buffer_span(&text), DOT_IN_PAGE, lease_is_over, &visit->lease},
                 &picture, err)) {
        markup(&visit->content,
               "<label class=\"fit\"><input type=\"checkbox\" checked> Fit the window</label>"
               "<div class=\"graph card\" tabindex=\"0\" role=\"group\" aria-label=\"Call graph\">");
        buffer_add(&visit->content, buffer_span(&picture));
        markup(&visit->content, "</div>\n");
    } else {
        markup(&visit->content, "<p class=\"aside-note\">It cannot be drawn: %s.<br>Hint: %s</p>\n",
               err->message, err->hint);
    }
    visit->has_failed |= text.failed;
    buffer_free(&text);
    buffer_free(&picture);
    return !visit->lease.end;
}

static bool show_graph(struct visit *visit, struct error *err)
{
    struct picture_spec spec;
    struct drawn_graph graph = {0};
    bool ok = graph_of_call(&visit->call, &spec, &graph, err);
    if (ok)
        visit_add_heading(visit, graph.sides.about.title, &graph.sides.about);
    ok = ok && draw(visit, &graph, err);
    drawn_graph_free(&graph);
    return ok;
}

const struct page flame_page = {"flame", "flame", PAGE_OF_PROFILES | PAGE_HAS_FILTERS, "metric invert",
                                .show = show_flame};
const struct page graph_page = {"graph", "graph", PAGE_OF_PROFILES | PAGE_HAS_FILTERS, "metric max-nodes",
                                .show = show_graph};
