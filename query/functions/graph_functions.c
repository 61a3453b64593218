/* Passes over a whole graph or tree that a recursive CTE cannot make, and a stack's lines. */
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
 * each that has less hands it to its parent, deepest first. It needs only the nodes whose total is that much.
 */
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

/* The item of stacks.lines for the frame that is `above` the leaf; empty if it has none. */
static struct span stack_item(sqlite3_value *lines, int64_t above)
{
    struct span rest = value_as_span(sql_argument(lines)), item = {0};
    while (above >= 0 && span_next(&rest, ',', &item))
        above--;
    return above < 0 ? item : span_of("");
}

/* stack_line(lines, above, usual, definition): that frame's line or NULL, given the call_line of the node
 * that it calls and where its function is defined. */
static void stack_line(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        return;
    struct span digits = stack_item(arguments[0], sqlite3_value_int64(arguments[1])), path;
    int64_t start = span_split(digits, "@", &digits, &path) ? 0 : sqlite3_value_int64(arguments[3]);
    int64_t line = sqlite3_value_int64(arguments[2]);
    bool is_known =
        digits.size ? span_integer(digits, &line) : sqlite3_value_type(arguments[2]) != SQLITE_NULL;
    if (is_known && !__builtin_add_overflow(line, start, &line))
        sql_result(context, value_nonzero(line));
}

/* stack_path(lines, above): the id in `paths` of that frame's file, or NULL if it is its function's own. */
static void stack_path(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct span line, path;
    int64_t id;
    if (span_split(stack_item(arguments[0], sqlite3_value_int64(arguments[1])), "@", &line, &path) &&
        span_integer(path, &id))
        sqlite3_result_int64(context, id);
}

int add_graph_functions(sqlite3 *db)
{
    static const struct sql_function functions[] = {
        {"graph_cycles", 2, NULL, cycles_step, cycles_finish},
        {"large_stacks", 4, NULL, stacks_step, stacks_finish},
        {"stack_line", 4, stack_line},
        {"stack_path", 2, stack_path},
        {0},
    };
    return add_functions(db, functions, NULL);
}
