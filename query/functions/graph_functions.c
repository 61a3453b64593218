/* Passes over a whole graph or tree that a recursive CTE cannot make. */
#include "query/functions/functions.h"

#include "schema/support/array.h"
#include "schema/support/graph.h"
#include "schema/support/map.h"

/* graph_cycles(caller_id, callee_id): a JSON object from each function that is in a cycle with others to a
 * number for that cycle. */
struct cycle_search {
    struct map vertices; /* from a function's id to its place in `ids`, plus 1 */
    ARRAY(int64_t) ids;
    ARRAY(struct edge) edges;
    bool failed;
};

static bool find_vertex(struct cycle_search *search, sqlite3_value *id, uint32_t *vertex)
{
    uint32_t *number = map_slot(&search->vertices, (uint64_t)sqlite3_value_int64(id));
    if (!number || (!*number && !array_add(&search->ids, sqlite3_value_int64(id))))
        return false;
    *number = *number ? *number : (uint32_t)search->ids.count;
    *vertex = *number - 1;
    return true;
}

static void cycles_step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct cycle_search *search = sqlite3_aggregate_context(context, sizeof *search);
    struct edge edge;
    if (!search ||
        (search->failed |= !(find_vertex(search, arguments[0], &edge.from) &&
                             find_vertex(search, arguments[1], &edge.to) && array_add(&search->edges, edge))))
        sqlite3_result_error_nomem(context);
}

static void cycles_finish(sqlite3_context *context)
{
    struct cycle_search none = {0}, *search = sqlite3_aggregate_context(context, 0);
    search = search ? search : &none;
    size_t count = search->ids.count;
    uint32_t *cycle =
        search->failed ? NULL : graph_components(count, search->edges.items, search->edges.count);
    uint32_t *members = calloc(count + 1, sizeof *members);
    struct buffer json = {0};
    buffer_add_char(&json, '{');
    for (size_t i = 0; cycle && members && i < count; i++)
        members[cycle[i]]++;
    for (size_t i = 0; cycle && members && i < count; i++)
        if (members[cycle[i]] > 1)
            buffer_format(&json, "%s\"%lld\":%u", json.size > 1 ? "," : "", (long long)search->ids.items[i],
                          cycle[i]);
    buffer_add_char(&json, '}');
    give_text(context, &json, cycle && members);
    free(members);
    free(cycle);
    free(search->ids.items);
    free(search->edges.items);
    map_free(&search->vertices);
}

/* large_stacks(id, parent_id, total, least): a JSON array of the nodes that end up with `least` or more, when
 * each that has less hands it to its parent, deepest first. It needs only the nodes whose total is
 * that much. */
struct heavy_node {
    int64_t id, parent_id;
    struct value total;
    long double settled; /* what large stacks below it keep; this type holds any 64-bit integer */
};

struct stack_search {
    ARRAY(struct heavy_node) nodes;
    struct value least;
    bool failed;
};

static void stacks_step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct stack_search *search = sqlite3_aggregate_context(context, sizeof *search);
    struct heavy_node node = {sqlite3_value_int64(arguments[0]), sqlite3_value_int64(arguments[1]),
                              sql_argument(arguments[2])};
    if (!search || (search->failed |= !array_add(&search->nodes, node)))
        sqlite3_result_error_nomem(context);
    else
        search->least = sql_argument(arguments[3]);
}

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(((const struct heavy_node *)left)->id, ((const struct heavy_node *)right)->id);
}

static long double exactly(struct value value)
{
    return value.type == VALUE_INTEGER ? (long double)value.integer : value_as_real(value);
}

static void stacks_finish(sqlite3_context *context)
{
    struct stack_search none = {0}, *search = sqlite3_aggregate_context(context, 0);
    search = search ? search : &none;
    struct buffer json = {0};
    array_sort(&search->nodes, compare_ids);
    buffer_add_char(&json, '[');
    for (size_t i = search->nodes.count; i-- > 0;) {
        const struct heavy_node *node = &search->nodes.items[i], key = {node->parent_id};
        struct heavy_node *parent = bsearch(&key, search->nodes.items, i, sizeof key, compare_ids);
        bool is_large = exactly(node->total) - node->settled >= exactly(search->least);
        if (is_large)
            buffer_format(&json, "%s%lld", json.size > 1 ? "," : "", (long long)node->id);
        if (parent)
            parent->settled += is_large ? exactly(node->total) : node->settled;
    }
    buffer_add_char(&json, ']');
    give_text(context, &json, !search->failed);
    free(search->nodes.items);
}

int add_graph_functions(sqlite3 *db)
{
    static const struct sql_function functions[] = {
        {"graph_cycles", 2, NULL, cycles_step, cycles_finish},
        {"large_stacks", 4, NULL, stacks_step, stacks_finish},
        {0},
    };
    return add_functions(db, functions, NULL);
}
