/* The aggregate that estimates a call tree from a call graph, and leaves it in rebuilt_tree.
 *
 *   unfold_graph(caller_id, callee_id, weight)    an edge; or, with no caller, a function and its self cost
 *
 * Edges that close a cycle are dropped, and each function's cost is shared among its other callers by weight.
 * Paths too light to follow leave their part on the function's heaviest path, so self costs stay exact. */
#include "query/functions/cost_tree.h"

#include "schema/support/graph.h"

#include <math.h>

enum { MOST_PATHS = 100000 };
static const double lightest_path = 1e-4; /* of the whole */

struct arc {
    struct edge edge;
    double weight;
};

struct vertex {
    struct value self;
    double total, incoming;
    union amount given;              /* the part of its self cost that paths have */
    uint32_t next_arc, parent, home; /* `home` is the node of its heaviest path, by way of `parent` */
    uint32_t finished;               /* its place in `order`, plus 1 */
    bool is_called, is_seen;
};

struct path {
    uint32_t node, function;
    double share; /* of the function's cost */
};

struct unfolding {
    struct cost_tree made;
    ARRAY(struct arc) arcs;
    ARRAY(struct vertex) vertices; /* by the tree's number for the function */
    struct adjacency callees;
    ARRAY(uint32_t) order, open; /* callees come before their callers in `order` */
    ARRAY(struct path) paths;
    bool failed;
};

static bool add_row(struct unfolding *u, sqlite3_value **arguments)
{
    struct value weight = sql_argument(arguments[2]);
    bool is_edge = sqlite3_value_type(arguments[0]) != SQLITE_NULL;
    uint32_t to = cost_tree_function(&u->made, sqlite3_value_int64(arguments[1]));
    uint32_t from = is_edge ? cost_tree_function(&u->made, sqlite3_value_int64(arguments[0])) : to;
    if (!from || !to || !array_extend(&u->vertices, u->made.function_ids.count + 1))
        return false;
    if (!is_edge) {
        u->vertices.items[to].self = weight;
        u->made.is_real |= weight.type == VALUE_REAL;
    }
    u->vertices.items[to].is_called |= from != to;
    /* Even an edge with no cost leads somewhere. */
    return from == to || array_add(&u->arcs, (struct arc){{from, to}, fabs(value_as_real(weight)) + 1e-30});
}

static void step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct unfolding *u = sqlite3_aggregate_context(context, sizeof *u);
    if (!u || (u->failed |= !add_row(u, arguments)))
        sqlite3_result_error_nomem(context);
}

static int heavier_first(const void *left, const void *right)
{
    const struct arc *a = left, *b = right;
    return a->weight != b->weight
               ? COMPARE(b->weight, a->weight)
               : COMPARE(map_pair(a->edge.from, a->edge.to), map_pair(b->edge.from, b->edge.to));
}

static bool index_arcs(struct unfolding *u)
{
    array_sort(&u->arcs, heavier_first);
    struct edge *edges = calloc(u->arcs.count + 1, sizeof *edges);
    for (size_t i = 0; edges && i < u->arcs.count; i++)
        edges[i] = u->arcs.items[i].edge;
    bool ok = edges && adjacency_build(&u->callees, u->vertices.count, edges, u->arcs.count);
    free(edges);
    return ok;
}

static bool search_from(struct unfolding *u, uint32_t root)
{
    struct vertex *vertices = u->vertices.items;
    if (vertices[root].is_seen)
        return true;
    vertices[root].is_seen = true;
    for (bool ok = array_add(&u->open, root); ok;) {
        if (!u->open.count)
            return true;
        uint32_t from = u->open.items[u->open.count - 1],
                 at = u->callees.start[from] + vertices[from].next_arc++;
        if (at == u->callees.start[from + 1]) {
            u->open.count--;
            ok = array_add(&u->order, from);
            vertices[from].finished = (uint32_t)u->order.count;
            continue;
        }
        uint32_t to = u->arcs.items[u->callees.order[at]].edge.to;
        ok = vertices[to].is_seen || array_add(&u->open, to);
        vertices[to].is_seen = true;
    }
    return false;
}

/* Searches from the functions that nothing calls, then enters any cycle that is left at its heaviest edge. */
static bool order_vertices(struct unfolding *u)
{
    bool ok = true;
    for (size_t i = 0; ok && i < u->arcs.count; i++)
        ok = u->vertices.items[u->arcs.items[i].edge.from].is_called ||
             search_from(u, u->arcs.items[i].edge.from);
    for (size_t i = 0; ok && i < u->arcs.count; i++)
        ok = search_from(u, u->arcs.items[i].edge.from);
    for (uint32_t i = 1; ok && i < u->vertices.count; i++)
        ok = search_from(u, i);
    return ok;
}

/* The part of the callee's cost that comes through an arc; 0 if the arc closes a cycle. */
static double arc_share(const struct unfolding *u, const struct arc *arc)
{
    const struct vertex *from = &u->vertices.items[arc->edge.from], *to = &u->vertices.items[arc->edge.to];
    return to->finished < from->finished ? arc->weight / to->incoming : 0;
}

static double weigh_vertices(struct unfolding *u)
{
    struct vertex *vertices = u->vertices.items;
    double whole = 0;
    for (size_t i = 0; i < u->arcs.count; i++) {
        const struct arc *arc = &u->arcs.items[i];
        struct vertex *to = &vertices[arc->edge.to];
        if (to->finished < vertices[arc->edge.from].finished) {
            to->parent = to->parent ? to->parent : arc->edge.from;
            to->incoming += arc->weight;
        }
    }
    for (size_t i = 0; i < u->order.count; i++) {
        uint32_t from = u->order.items[i];
        whole += vertices[from].total = fabs(value_as_real(vertices[from].self));
        for (uint32_t at = u->callees.start[from]; at < u->callees.start[from + 1]; at++) {
            const struct arc *arc = &u->arcs.items[u->callees.order[at]];
            vertices[from].total += arc_share(u, arc) * vertices[arc->edge.to].total;
        }
    }
    return whole;
}

static bool add_path(struct unfolding *u, uint32_t parent, uint32_t function, double share)
{
    struct vertex *vertex = &u->vertices.items[function];
    struct path path = {cost_tree_child(&u->made, parent, function), function, share};
    if (!path.node || !array_add(&u->paths, path))
        return false;
    /* Rounding down, with a margin for the shares' own errors, leaves the rest of the same sign. */
    double part = value_as_real(vertex->self) * share * (1 - 1e-12);
    union amount self = u->made.is_real ? (union amount){.real = part} : (union amount){(int64_t)part};
    u->made.costs.items[path.node].self = self;
    cost_tree_add(&u->made, &vertex->given, self);
    return true;
}

static bool follow_paths(struct unfolding *u, double least)
{
    const struct vertex *vertices = u->vertices.items;
    bool ok = true;
    for (uint32_t i = 1; ok && i < u->vertices.count; i++)
        ok = vertices[i].parent || vertices[i].total == 0 || add_path(u, 0, i, 1);
    for (size_t next = 0; ok && next < u->paths.count && u->paths.count < MOST_PATHS; next++) {
        struct path path = u->paths.items[next];
        for (uint32_t at = u->callees.start[path.function]; ok && at < u->callees.start[path.function + 1];
             at++) {
            const struct arc *arc = &u->arcs.items[u->callees.order[at]];
            double share = path.share * arc_share(u, arc);
            ok = share * vertices[arc->edge.to].total <= least || add_path(u, path.node, arc->edge.to, share);
        }
    }
    return ok;
}

static bool settle_rest(struct unfolding *u)
{
    bool is_real = u->made.is_real;
    for (size_t i = u->order.count; i-- > 0;) {
        struct vertex *vertex = &u->vertices.items[u->order.items[i]];
        if (vertex->total == 0)
            continue;
        if (!(vertex->home =
                  cost_tree_child(&u->made, u->vertices.items[vertex->parent].home, u->order.items[i])))
            return false;
        union amount *self = &u->made.costs.items[vertex->home].self;
        if (is_real)
            self->real += value_as_real(vertex->self) - vertex->given.real;
        else
            self->integer += value_as_integer(vertex->self) - vertex->given.integer;
    }
    return true;
}

static void finish(sqlite3_context *context)
{
    struct unfolding none = {0}, *u = sqlite3_aggregate_context(context, 0);
    u = u ? u : &none;
    if (!u->failed && index_arcs(u) && order_vertices(u) &&
        follow_paths(u, weigh_vertices(u) * lightest_path) && settle_rest(u))
        cost_tree_publish(&u->made, context);
    else
        sqlite3_result_error_nomem(context);
    cost_tree_free(&u->made);
    adjacency_free(&u->callees);
    free(u->arcs.items);
    free(u->vertices.items);
    free(u->order.items);
    free(u->open.items);
    free(u->paths.items);
}

int add_unfold_graph(sqlite3 *db, struct cost_tree *current)
{
    return sqlite3_create_function(db, "unfold_graph", 3, FUNCTION_FLAGS, current, NULL, step, finish);
}
