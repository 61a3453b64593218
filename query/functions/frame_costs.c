/* The aggregate that adds up stored stacks by line. Lines are not in the call tree, so it visits every frame.
 *
 *   frame_costs(run_id, leaf_id, lines, cost, last_level, only_leaves)
 *
 * A row is a stack, with its node and lines as in `stacks`. Unless `last_level` is NULL, only the frames
 * count that rebuilt_tree has, down to that level. The result is a JSON array with an item for each call
 * site:
 *
 *   [run_id, function_id, callee_id, path_id, line, cost, line_cost]
 *
 * A leaf has no callee. Without a path, the line is counted from the function's definition. `cost` counts a
 * stack once for each site, and `line_cost` once among all the sites on one line. */
#include "query/functions/functions.h"

#include "schema/support/interner.h"
#include "schema/support/map.h"

enum { RUN_ID, LEAF_ID, LINES, COST, LAST_LEVEL, ONLY_LEAVES, ARGUMENTS };

#define NO_LINE INT64_MIN

struct stored_node {
    int64_t parent_id, function_id, call_line;
    int32_t level;   /* in rebuilt_tree; INT32_MAX if it is not there */
    uint32_t parent; /* its number, once it has been asked for */
};

/* 0 is none, except for the line. */
struct site_key {
    int64_t run_id, function_id, callee_id, path_id, line;
};

struct site {
    struct value cost, line_cost;
    uint32_t line;      /* the number of its key without the callee */
    int64_t last_stack; /* the last one that it has counted */
};

struct tally {
    sqlite3_stmt *find_node;
    struct map node_numbers;
    ARRAY(struct stored_node) nodes; /* by number, less 1 */
    struct interner site_keys, line_keys;
    ARRAY(struct site) sites;   /* by number */
    ARRAY(int64_t) last_stacks; /* by the number of a line */
    int64_t stack;
    int status;
};

/* The node's number. 0 if there is no such node, or after a failure. */
static uint32_t load_node(struct tally *t, int64_t id)
{
    uint32_t number = map_get(&t->node_numbers, (uint64_t)id);
    if (number || !id)
        return number;
    sqlite3_stmt *row = t->find_node;
    sqlite3_bind_int64(row, 1, id);
    if (sqlite3_step(row) == SQLITE_ROW) {
        struct value call_line = sql_column(row, 2);
        struct stored_node node = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                   call_line.type == VALUE_INTEGER ? call_line.integer : NO_LINE,
                                   sqlite3_column_int(row, 3)};
        /* A parent's id is below its child's, so a walk up ends even in a damaged warehouse. */
        node.parent_id = node.parent_id < id ? node.parent_id : 0;
        if (array_add(&t->nodes, node) && map_put(&t->node_numbers, (uint64_t)id, (uint32_t)t->nodes.count))
            number = (uint32_t)t->nodes.count;
        else
            t->status = SQLITE_NOMEM;
    }
    int status = sqlite3_reset(row);
    t->status = t->status ? t->status : status;
    return number;
}

static uint32_t parent_of(struct tally *t, uint32_t node)
{
    struct stored_node known = t->nodes.items[node - 1];
    uint32_t parent = known.parent ? known.parent : load_node(t, known.parent_id);
    return t->nodes.items[node - 1].parent = parent;
}

static struct site *find_site(struct tally *t, struct site_key key)
{
    uint32_t number = interner_add(&t->site_keys, (struct span){(const char *)&key, sizeof key});
    if (!number || !array_extend(&t->sites, (size_t)number + 1))
        return NULL;
    struct site *site = &t->sites.items[number];
    key.callee_id = 0;
    if (!site->line)
        site->line = interner_add(&t->line_keys, (struct span){(const char *)&key, sizeof key});
    return site->line && array_extend(&t->last_stacks, (size_t)site->line + 1) ? site : NULL;
}

static int add_frame(struct tally *t, struct site_key key, struct value cost)
{
    struct site *site = find_site(t, key);
    if (!site)
        return SQLITE_NOMEM;
    int64_t *last_of_line = &t->last_stacks.items[site->line];
    bool fits = (site->last_stack == t->stack || value_add(&site->cost, cost)) &&
                (*last_of_line == t->stack || value_add(&site->line_cost, cost));
    site->last_stack = *last_of_line = t->stack;
    return fits ? SQLITE_OK : SQLITE_RANGE;
}

/* Takes the next item of a stack's lines. `usual` is what an empty one stands for. */
static void take_place(struct span *lines, int64_t usual, struct site_key *key)
{
    struct span item = {0}, path;
    key->path_id = 0;
    key->line = usual;
    if (!span_next(lines, ',', &item) || !item.size)
        return;
    if (span_split(item, "@", &item, &path))
        span_integer(path, &key->path_id);
    if (!span_integer(item, &key->line))
        key->line = NO_LINE;
}

static void add_stack(struct tally *t, sqlite3_value **arguments)
{
    struct value cost = sql_argument(arguments[COST]), last_level = sql_argument(arguments[LAST_LEVEL]);
    struct span lines = value_as_span(sql_argument(arguments[LINES]));
    bool has_lines = sqlite3_value_type(arguments[LINES]) != SQLITE_NULL;
    bool only_leaves = sqlite3_value_int(arguments[ONLY_LEAVES]);
    struct site_key key = {sqlite3_value_int64(arguments[RUN_ID])};
    int64_t usual = NO_LINE;
    t->stack++;
    sqlite3_bind_int(t->find_node, 2, last_level.type != VALUE_NULL);
    uint32_t number = value_is_number(cost) ? load_node(t, sqlite3_value_int64(arguments[LEAF_ID])) : 0;
    for (; number && !t->status; number = parent_of(t, number)) {
        struct stored_node node = t->nodes.items[number - 1];
        take_place(&lines, usual, &key);
        usual = has_lines ? node.call_line : NO_LINE;
        if (node.level > value_as_integer(last_level))
            continue;
        key.function_id = node.function_id;
        t->status = add_frame(t, key, cost);
        key.callee_id = node.function_id;
        if (only_leaves)
            return;
    }
}

static void report_failure(sqlite3_context *context, int status)
{
    if (status == SQLITE_NOMEM)
        sqlite3_result_error_nomem(context);
    else if (status == SQLITE_RANGE)
        sqlite3_result_error(context, "integer overflow", -1);
    else
        sqlite3_result_error_code(context, status);
}

static void step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct tally *t = sqlite3_aggregate_context(context, sizeof *t);
    if (t && !t->find_node)
        t->status = sqlite3_prepare_v2(sqlite3_context_db_handle(context),
                                       "SELECT parent_id, function_id, call_line,"
                                       " iif(?2, coalesce(rebuilt_level(id), 0x7fffffff), 0)"
                                       " FROM main.nodes WHERE id = ?1",
                                       -1, &t->find_node, NULL);
    if (t && !t->status)
        add_stack(t, arguments);
    if (!t || t->status)
        report_failure(context, t ? t->status : SQLITE_NOMEM);
}

static void add_site(struct buffer *json, const struct site_key *key, const struct site *site)
{
    const struct value cells[] = {
        value_integer(key->run_id),
        value_integer(key->function_id),
        value_nonzero(key->callee_id),
        value_nonzero(key->path_id),
        key->line == NO_LINE ? value_null() : value_integer(key->line),
        site->cost,
        site->line_cost,
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        buffer_add_char(json, i ? ',' : '[');
        buffer_add_text(json, cells[i].type ? "" : "null");
        value_write_number(json, cells[i]);
    }
    buffer_add_char(json, ']');
}

static void finish(sqlite3_context *context)
{
    struct tally none = {0}, *t = sqlite3_aggregate_context(context, 0);
    t = t ? t : &none;
    struct buffer json = {0};
    buffer_add_char(&json, '[');
    for (uint32_t i = 1; !t->status && i < t->sites.count; i++) {
        buffer_add_text(&json, i > 1 ? "," : "");
        add_site(&json, (const void *)interner_get(&t->site_keys, i).data, &t->sites.items[i]);
    }
    buffer_add_char(&json, ']');
    give_text(context, &json, true);
    if (t->status)
        report_failure(context, t->status);
    sqlite3_finalize(t->find_node);
    map_free(&t->node_numbers);
    interner_free(&t->site_keys);
    interner_free(&t->line_keys);
    free(t->nodes.items);
    free(t->sites.items);
    free(t->last_stacks.items);
}

int add_frame_costs(sqlite3 *db)
{
    return sqlite3_create_function(db, "frame_costs", ARGUMENTS, FUNCTION_FLAGS, NULL, NULL, step, finish);
}
