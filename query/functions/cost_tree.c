/* The connection's tree, and the table-valued functions that show it:
 *   rebuilt_tree(id, parent_id, function_id, level, outer_level, first_edge, self, total, calls)
 *   rebuilt_functions(function_id, self, total, calls) */
#include "query/functions/cost_tree.h"

uint32_t cost_tree_function(struct cost_tree *tree, int64_t id)
{
    uint32_t *number = map_slot(&tree->function_numbers, (uint64_t)id);
    if (number && !*number && array_add(&tree->function_ids, id))
        *number = (uint32_t)tree->function_ids.count;
    return number ? *number : 0;
}

uint32_t cost_tree_child(struct cost_tree *tree, uint32_t parent, uint32_t function)
{
    if (!function || (!tree->tree.nodes.count && !call_tree_start(&tree->tree)))
        return 0;
    uint32_t node = call_tree_child(&tree->tree, parent, function);
    return node && array_extend(&tree->costs, (size_t)node + 1) ? node : 0;
}

void cost_tree_free(struct cost_tree *tree)
{
    call_tree_free(&tree->tree);
    map_free(&tree->function_numbers);
    map_free(&tree->fate_numbers);
    free(tree->costs.items);
    free(tree->function_ids.items);
    free(tree->fates.items);
    free(tree->recursion);
    free(tree->function_costs);
    *tree = (struct cost_tree){0};
}

/* Numbers the functions afresh, so that each has a node. */
static bool drop_unused_functions(struct cost_tree *tree)
{
    uint32_t *numbers = calloc(tree->function_ids.count + 1, sizeof *numbers), used = 0;
    if (!numbers)
        return false;
    for (size_t i = 1; i < tree->tree.nodes.count; i++)
        numbers[tree->tree.nodes.items[i].function] = 1;
    for (size_t i = 1; i <= tree->function_ids.count; i++) {
        if (numbers[i]) {
            tree->function_ids.items[used] = tree->function_ids.items[i - 1];
            numbers[i] = ++used;
        }
    }
    for (size_t i = 1; i < tree->tree.nodes.count; i++)
        tree->tree.nodes.items[i].function = numbers[tree->tree.nodes.items[i].function];
    tree->function_ids.count = used;
    free(numbers);
    return true;
}

/* A total counts a stack once. */
static bool add_up_functions(struct cost_tree *tree)
{
    size_t edges;
    if (!(tree->recursion = call_tree_recursion(&tree->tree, tree->function_ids.count + 1, &edges)) ||
        !(tree->function_costs = calloc(tree->function_ids.count + 1, sizeof *tree->function_costs)))
        return false;
    for (size_t i = 1; i < tree->tree.nodes.count; i++) {
        const struct node_cost *cost = &tree->costs.items[i];
        struct node_cost *sum = &tree->function_costs[tree->tree.nodes.items[i].function];
        cost_tree_add(tree, &sum->self, cost->self);
        if (tree->recursion[i].outer_level < 0)
            cost_tree_add(tree, &sum->total, cost->total);
        cost_tree_add_calls(tree, &sum->calls, cost->calls);
    }
    return true;
}

void cost_tree_publish(struct cost_tree *made, sqlite3_context *context)
{
    struct cost_tree *current = sqlite3_user_data(context);
    size_t count = made->tree.nodes.count;
    map_free(&made->tree.later_children);
    map_free(&made->function_numbers);
    for (size_t i = count; i-- > 1;) {
        struct node_cost *cost = &made->costs.items[i];
        cost_tree_add(made, &cost->total, cost->self);
        cost_tree_add(made, &made->costs.items[made->tree.nodes.items[i].parent].total, cost->total);
    }
    if (count && !(drop_unused_functions(made) && add_up_functions(made))) {
        sqlite3_result_error_nomem(context);
    } else if (made->has_overflowed) {
        sqlite3_result_error(context, "integer overflow", -1);
    } else {
        struct cost_tree old = *current;
        *current = *made;
        *made = old;
        sqlite3_result_int64(context, count ? (int64_t)count - 1 : 0);
    }
    cost_tree_free(made);
}

enum { ID, PARENT_ID, FUNCTION_ID, LEVEL, OUTER_LEVEL, FIRST_EDGE, SELF, TOTAL, CALLS };
enum plan { SCAN, BY_ID, BY_PARENT };

struct tree_table {
    sqlite3_vtab base;
    struct cost_tree *tree;
    bool is_of_functions; /* Its rows are functions, by number, and it has no other columns of the tree. */
};

struct tree_cursor {
    sqlite3_vtab_cursor base;
    enum plan plan;
    uint32_t node; /* 0 at the end */
};

static struct cost_tree *tree_of(sqlite3_vtab_cursor *cursor)
{
    return ((struct tree_table *)cursor->pVtab)->tree;
}

static int connect_table(sqlite3 *db, void *tree, int count, const char *const *arguments, sqlite3_vtab **out,
                         char **message)
{
    (void)count, (void)message;
    int status = sqlite3_declare_vtab(
        db, "CREATE TABLE x(id INTEGER, parent_id INTEGER, function_id INTEGER, level INTEGER,"
            " outer_level INTEGER, first_edge INTEGER, self, total, calls)");
    struct tree_table *table = status == SQLITE_OK ? calloc(1, sizeof *table) : NULL;
    if (!table)
        return status == SQLITE_OK ? SQLITE_NOMEM : status;
    table->tree = tree;
    table->is_of_functions = strcmp(arguments[0], "rebuilt_functions") == 0;
    *out = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *info)
{
    int used = -1;
    for (int i = 0; !((struct tree_table *)table)->is_of_functions && i < info->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
        bool is_equal = constraint->op == SQLITE_INDEX_CONSTRAINT_EQ;
        if (constraint->usable && constraint->iColumn == ID && is_equal)
            info->idxNum = BY_ID, used = i;
        else if (constraint->usable && constraint->iColumn == PARENT_ID && info->idxNum != BY_ID &&
                 (is_equal || constraint->op == SQLITE_INDEX_CONSTRAINT_IS ||
                  constraint->op == SQLITE_INDEX_CONSTRAINT_ISNULL))
            info->idxNum = BY_PARENT, used = i;
    }
    /* IS NULL has no operand to pass on. */
    if (used >= 0 && info->aConstraint[used].op != SQLITE_INDEX_CONSTRAINT_ISNULL)
        info->aConstraintUsage[used].argvIndex = 1;
    info->estimatedRows = info->idxNum == BY_ID ? 1 : info->idxNum == BY_PARENT ? 2 : 100000;
    info->estimatedCost = (double)info->estimatedRows;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
    (void)table;
    struct tree_cursor *cursor = calloc(1, sizeof *cursor);
    *out = (sqlite3_vtab_cursor *)cursor;
    return cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    free(cursor);
    return SQLITE_OK;
}

static bool is_of_functions(sqlite3_vtab_cursor *cursor)
{
    return ((struct tree_table *)cursor->pVtab)->is_of_functions;
}

/* A user's statement can replace the tree under a cursor, so every step checks where it stands. */
static int is_at_end(sqlite3_vtab_cursor *base)
{
    const struct cost_tree *tree = tree_of(base);
    uint32_t node = ((struct tree_cursor *)base)->node;
    return !node || (is_of_functions(base) ? !tree->function_costs || node > tree->function_ids.count
                                           : node >= tree->tree.nodes.count);
}

static int step_cursor(sqlite3_vtab_cursor *base)
{
    struct tree_cursor *cursor = (struct tree_cursor *)base;
    if (is_at_end(base) || cursor->plan == BY_ID)
        cursor->node = 0;
    else
        cursor->node = cursor->plan == SCAN ? cursor->node + 1
                                            : tree_of(base)->tree.nodes.items[cursor->node].next_sibling;
    return SQLITE_OK;
}

static int start_cursor(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                        sqlite3_value **arguments)
{
    (void)unused;
    struct tree_cursor *cursor = (struct tree_cursor *)base;
    const struct cost_tree *tree = tree_of(base);
    int64_t key = count ? sqlite3_value_int64(arguments[0]) : 0;
    *cursor = (struct tree_cursor){cursor->base, (enum plan)plan};
    if (key >= 0 && key < (int64_t)tree->tree.nodes.count)
        cursor->node = plan == BY_ID       ? (uint32_t)key
                       : plan == BY_PARENT ? tree->tree.nodes.items[key].first_child
                                           : 1;
    return SQLITE_OK;
}

static struct value cost_value(const struct cost_tree *tree, const struct node_cost *cost, int column)
{
    if (column == SELF || column == TOTAL)
        return amount_value(column == SELF ? cost->self : cost->total, tree->is_real);
    return column == CALLS && tree->has_calls ? value_integer(cost->calls) : value_null();
}

static struct value node_value(const struct cost_tree *tree, uint32_t id, int column)
{
    const struct call_node *node = &tree->tree.nodes.items[id];
    switch (column) {
    case ID:
        return value_integer(id);
    case PARENT_ID:
        return value_nonzero(node->parent);
    case FUNCTION_ID:
        return value_integer(tree->function_ids.items[node->function - 1]);
    case LEVEL:
        return value_integer(node->level);
    case OUTER_LEVEL:
        return value_integer(tree->recursion[id].outer_level);
    case FIRST_EDGE:
        return value_integer(tree->recursion[id].first_edge);
    default:
        return cost_value(tree, &tree->costs.items[id], column);
    }
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct cost_tree *tree = tree_of(base);
    uint32_t row = ((struct tree_cursor *)base)->node;
    if (is_at_end(base))
        return SQLITE_OK;
    sql_result(context, !is_of_functions(base)  ? node_value(tree, row, column)
                        : column == FUNCTION_ID ? value_integer(tree->function_ids.items[row - 1])
                                                : cost_value(tree, &tree->function_costs[row], column));
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    *rowid = ((struct tree_cursor *)base)->node;
    return SQLITE_OK;
}

static void release(void *tree)
{
    cost_tree_free(tree);
    free(tree);
}

int add_tree_tables(sqlite3 *db, struct cost_tree **current)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = choose_plan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_cursor,
        .xNext = step_cursor,
        .xEof = is_at_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };
    struct cost_tree *tree = calloc(1, sizeof *tree);
    int status = tree ? sqlite3_create_module_v2(db, "rebuilt_tree", &module, tree, release) : SQLITE_NOMEM;
    *current = tree;
    return status ? status : sqlite3_create_module(db, "rebuilt_functions", &module, tree);
}
