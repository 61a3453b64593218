/* The aggregate with which every filter ends. It merges the paths that have become equal, and adds up.
 *
 *   rebuild_tree(is_rebuilt, id, parent_id, function_id, heir_id, self, calls)
 *
 * A row is a node of the tree that was filtered: the stored one, or if `is_rebuilt` the connection's own.
 * `parent_id` is its caller now; it is a root if that is not among the rows. It keeps its self cost if
 * `heir_id` is its own id. Otherwise the cost goes wherever that node's goes, or to <Other> if there is no
 * such node. A node with no cost and nothing below it disappears. Rows with one id add up. Afterwards, for a
 * stored node:
 *
 *   rebuilt_node(id)    the node of rebuilt_tree that has its samples, or NULL if they were dropped
 *   rebuilt_level(id)   the level of its frame, or NULL if the frame is gone */
#include "query/functions/cost_tree.h"

enum { IS_REBUILT, ID, PARENT_ID, FUNCTION_ID, HEIR_ID, SELF, CALLS, ARGUMENTS };
enum { BLOCK = 16 };

struct row {
    int64_t id, parent_id, heir_id, calls;
    union amount self;
    uint32_t function; /* a number of the new tree */
    uint32_t frame, heir;
    bool has_self;
};

struct rebuilding {
    struct cost_tree made;
    ARRAY(struct row) rows;
    /* From an id to its place in `rows`, plus 1. Ids come in runs, so neighbours share a block of numbers. */
    struct map blocks;
    ARRAY(uint32_t) numbers;
    ARRAY(uint32_t) chain;
    bool is_rebuilt, failed;
};

static struct row *find_row(const struct rebuilding *r, int64_t id)
{
    size_t block = id ? map_get(&r->blocks, (uint64_t)id / BLOCK) : 0;
    uint32_t number = block ? r->numbers.items[(block - 1) * BLOCK + (uint64_t)id % BLOCK] : 0;
    return number ? &r->rows.items[number - 1] : NULL;
}

/* NULL when memory runs out. */
static uint32_t *row_number(struct rebuilding *r, int64_t id)
{
    uint32_t *block = map_slot(&r->blocks, (uint64_t)id / BLOCK);
    if (!block || (!*block && !array_extend(&r->numbers, (r->numbers.count / BLOCK + 1) * BLOCK)))
        return NULL;
    *block = *block ? *block : (uint32_t)(r->numbers.count / BLOCK);
    return &r->numbers.items[(size_t)(*block - 1) * BLOCK + (uint64_t)id % BLOCK];
}

static bool add_row(struct rebuilding *r, sqlite3_value **arguments)
{
    int64_t id = sqlite3_value_int64(arguments[ID]);
    struct value self = sql_argument(arguments[SELF]);
    uint32_t *number = row_number(r, id);
    if (!number || (!*number && !array_extend(&r->rows, r->rows.count + 1)))
        return false;
    struct row *row = &r->rows.items[*number ? *number - 1 : r->rows.count - 1];
    *number = (uint32_t)(row - r->rows.items) + 1;
    row->id = id;
    row->parent_id = sqlite3_value_int64(arguments[PARENT_ID]);
    row->function = cost_tree_function(&r->made, sqlite3_value_int64(arguments[FUNCTION_ID]));
    if (self.type == VALUE_REAL && !r->made.is_real) {
        for (size_t i = 0; i < r->rows.count; i++)
            r->rows.items[i].self.real = (double)r->rows.items[i].self.integer;
        r->made.is_real = true;
    }
    if (value_is_number(self)) {
        row->has_self = true;
        row->heir_id = sqlite3_value_int64(arguments[HEIR_ID]);
        cost_tree_add(&r->made, &row->self, amount_of(self, r->made.is_real));
        row->calls = sqlite3_value_int64(arguments[CALLS]);
        r->made.has_calls |= sqlite3_value_type(arguments[CALLS]) != SQLITE_NULL;
    }
    return row->function != 0;
}

static void step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct rebuilding *r = sqlite3_aggregate_context(context, sizeof *r);
    if (r) {
        r->is_rebuilt = sqlite3_value_int(arguments[IS_REBUILT]);
        r->failed |= !add_row(r, arguments);
    }
    if (!r || r->failed)
        sqlite3_result_error_nomem(context);
}

/* The row's node in the new tree, made along with any of its callers' that are missing. 0 when memory runs
 * out. */
static uint32_t place(struct rebuilding *r, struct row *row)
{
    uint32_t node = 0;
    r->chain.count = 0;
    for (; row && !(node = row->frame); row = row->parent_id < row->id ? find_row(r, row->parent_id) : NULL)
        if (!array_add(&r->chain, (uint32_t)(row - r->rows.items)))
            return 0;
    while (r->chain.count) {
        row = &r->rows.items[r->chain.items[--r->chain.count]];
        if (!(node = row->frame = cost_tree_child(&r->made, node, row->function)))
            return 0;
    }
    return node;
}

/* The row that ends up with a row's cost, or NULL. Those on the way are made to point straight at it. */
static struct row *find_heir(const struct rebuilding *r, struct row *row)
{
    struct row *heir = row;
    while (heir && heir->heir_id != heir->id)
        heir = heir->heir_id < heir->id ? find_row(r, heir->heir_id) : NULL;
    for (struct row *next; row && row != heir; row = next) {
        next = row->heir_id < row->id ? find_row(r, row->heir_id) : NULL;
        row->heir_id = heir ? heir->id : 0;
    }
    return heir;
}

static bool hand_over_costs(struct rebuilding *r)
{
    struct cost_tree *made = &r->made;
    for (struct row *row = r->rows.items; row < array_end(&r->rows); row++) {
        int64_t calls = row->heir_id == row->id ? row->calls : 0;
        if (!row->has_self || (!row->self.integer && !calls))
            continue;
        struct row *heir = find_heir(r, row);
        if (!(row->heir = heir ? place(r, heir) : cost_tree_child(made, 0, cost_tree_function(made, 0))))
            return false;
        cost_tree_add(made, &made->costs.items[row->heir].self, row->self);
        cost_tree_add_calls(made, &made->costs.items[row->heir].calls, calls);
    }
    return true;
}

static bool note_fates(struct rebuilding *r, const struct cost_tree *before)
{
    bool ok = true;
    for (size_t i = 0; ok && i < (r->is_rebuilt ? before->fates.count : r->rows.count); i++) {
        struct fate fate;
        if (r->is_rebuilt) {
            fate = before->fates.items[i];
            const struct row *frame = find_row(r, fate.frame), *heir = find_row(r, fate.heir);
            fate = (struct fate){fate.stored_id, frame ? frame->frame : 0, heir ? heir->heir : 0};
        } else {
            fate = (struct fate){r->rows.items[i].id, r->rows.items[i].frame, r->rows.items[i].heir};
        }
        ok = (!fate.frame && !fate.heir) || array_add(&r->made.fates, fate);
    }
    return ok;
}

static void finish(sqlite3_context *context)
{
    struct rebuilding none = {0}, *r = sqlite3_aggregate_context(context, 0);
    r = r ? r : &none;
    bool ok = !r->failed && hand_over_costs(r) && note_fates(r, sqlite3_user_data(context));
    free(r->rows.items);
    free(r->chain.items);
    free(r->numbers.items);
    map_free(&r->blocks);
    if (ok)
        cost_tree_publish(&r->made, context);
    else
        sqlite3_result_error_nomem(context);
    cost_tree_free(&r->made);
}

static struct fate find_fate(sqlite3_context *context, sqlite3_value *id)
{
    struct cost_tree *tree = sqlite3_user_data(context);
    for (size_t i = tree->fate_numbers.count; i < tree->fates.count; i++) {
        if (!map_put(&tree->fate_numbers, (uint64_t)tree->fates.items[i].stored_id, (uint32_t)i + 1)) {
            sqlite3_result_error_nomem(context);
            return (struct fate){0};
        }
    }
    uint32_t number = map_get(&tree->fate_numbers, (uint64_t)sqlite3_value_int64(id));
    return number ? tree->fates.items[number - 1] : (struct fate){0};
}

static void rebuilt_node(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    uint32_t heir = find_fate(context, arguments[0]).heir;
    if (heir)
        sqlite3_result_int64(context, heir);
}

static void rebuilt_level(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const struct cost_tree *tree = sqlite3_user_data(context);
    uint32_t frame = find_fate(context, arguments[0]).frame;
    if (frame)
        sqlite3_result_int64(context, tree->tree.nodes.items[frame].level);
}

int add_rebuild_tree(sqlite3 *db, struct cost_tree *current)
{
    static const struct sql_function functions[] = {
        {"rebuild_tree", ARGUMENTS, NULL, step, finish},
        {"rebuilt_node", 1, rebuilt_node},
        {"rebuilt_level", 1, rebuilt_level},
        {0},
    };
    return add_functions(db, functions, current);
}
