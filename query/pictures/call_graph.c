#include "query/pictures/call_graph.h"

#include "query/table/figures.h"

static const char start_sql[] = {
#include "query/pictures/graph_start.sql.inc"
};
static const char side_sql[] = {
#include "query/pictures/graph_side.sql.inc"
};
static const char cycles_sql[] = {
#include "query/pictures/graph_cycles.sql.inc"
};
static const char match_sql[] = {
#include "query/pictures/graph_match.sql.inc"
};
static const char choose_sql[] = {
#include "query/pictures/graph_choose.sql.inc"
};
static const char nodes_sql[] = {
#include "query/pictures/graph_nodes.sql.inc"
};
static const char edges_sql[] = {
#include "query/pictures/graph_edges.sql.inc"
};
static const char bridges_sql[] = {
#include "query/pictures/graph_bridges.sql.inc"
};

enum { SPARE_EDGES = 20 }; /* beyond three for every two nodes */

static bool keep_side(struct drawn_graph *graph, struct query *q, const struct picture_spec *spec,
                      enum picture_side side, struct error *err)
{
    struct scope scope;
    if (!sides_open(&graph->sides, q, spec, side, "Call graph", false, &scope, err))
        return false;
    const struct param *params = PARAMS({"is_base", value_integer(side == SIDE_BASE)},
                                        {"is_graph", value_integer(scope.is_graph && !scope.is_rebuilt)});
    return query_run(q, side_sql, params, err) && scope_use_cycles(&scope, err) &&
           query_run(q, cycles_sql, params, err);
}

static void say_what_is_left_out(struct drawn_graph *graph)
{
    const struct table *nodes = &graph->nodes;
    int64_t drawn = (int64_t)table_row_count(nodes);
    int64_t choices = drawn ? table_cell(nodes, table_row(nodes, 0), "choices").integer : 0;
    if (drawn < choices)
        table_add_header(&graph->sides.about, "It shows the costliest %s of %s.",
                         figure_count(value_integer(drawn)).text, figure_plural(choices, "function").text);
    if (table_row_count(&graph->bridges))
        table_add_header(&graph->sides.about, "A dotted edge passes through functions that are left out.");
    if (graph->edges.omitted)
        table_add_header(&graph->sides.about, "It leaves out the lightest %s among them.",
                         figure_plural(graph->edges.omitted, "edge").text);
}

bool drawn_graph_make(struct query *q, const struct picture_spec *spec, int64_t most_nodes,
                      struct drawn_graph *out, struct error *err)
{
    int64_t most_edges = most_nodes > INT32_MAX ? ALL_ROWS : SPARE_EDGES + most_nodes * 3 / 2;
    bool ok = query_run(q, start_sql, NULL, err) && keep_side(out, q, spec, SIDE_NEW, err) &&
              (!out->sides.has_base ||
               (keep_side(out, q, spec, SIDE_BASE, err) && query_run(q, match_sql, NULL, err))) &&
              query_run(q, choose_sql, PARAMS({"most", value_integer(most_nodes)}), err) &&
              table_fill(&out->nodes, q, nodes_sql, NULL, ALL_ROWS, err) &&
              table_fill(&out->edges, q, edges_sql, NULL, most_edges, err) &&
              table_fill(&out->bridges, q, bridges_sql, NULL, ALL_ROWS, err);
    if (ok)
        say_what_is_left_out(out);
    return ok && table_check(&out->sides.about, err);
}

void drawn_graph_free(struct drawn_graph *graph)
{
    table_free(&graph->sides.about);
    table_free(&graph->nodes);
    table_free(&graph->edges);
    table_free(&graph->bridges);
}
