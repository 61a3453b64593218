#include "schema/verify/tree.h"

enum { ID, PARENT, FUNCTION, LEVEL, OUTER_LEVEL, FIRST_EDGE };

struct loading {
    struct stored_tree *t;
    ARRAY(struct recursion) stored;
    int64_t astray, twins, nameless, wrong, leafless;
};

static bool add_function(struct loading *l, sqlite3_stmt *row)
{
    return id_map_put(&l->t->functions, sqlite3_column_int64(row, ID), (uint32_t)++l->t->function_count);
}

/* Ids rise on the way down, so a parent has come before, and a loop is left out. */
static bool add_node(struct loading *l, sqlite3_stmt *row)
{
    struct stored_tree *t = l->t;
    uint32_t parent = id_map_get(&t->nodes, sqlite3_column_int64(row, PARENT)),
             function = id_map_get(&t->functions, sqlite3_column_int64(row, FUNCTION));
    bool is_astray = !parent != (sqlite3_column_type(row, PARENT) == SQLITE_NULL) ||
                     sqlite3_column_int64(row, LEVEL) != (parent ? t->tree.nodes.items[parent].level + 1 : 0);
    l->astray += is_astray;
    l->nameless += !function;
    if (is_astray || !function)
        return true;
    uint32_t node = call_tree_child(&t->tree, parent, function);
    if (!node || !id_map_put(&t->nodes, sqlite3_column_int64(row, ID), node))
        return false;
    l->twins += node < l->stored.count;
    return node < l->stored.count ||
           array_add(&l->stored,
                     (struct recursion){.outer_level = sqlite3_column_int(row, OUTER_LEVEL),
                                        .first_edge = sqlite3_column_int64(row, FIRST_EDGE) != 0});
}

static bool add_stack(struct loading *l, sqlite3_stmt *row)
{
    uint32_t node = id_map_get(&l->t->nodes, sqlite3_column_int64(row, 1));
    l->leafless += !node;
    return id_map_put(&l->t->stacks, sqlite3_column_int64(row, ID), node + 1);
}

static bool read_rows(struct loading *l, sqlite3 *db, const char *sql,
                      bool (*add)(struct loading *, sqlite3_stmt *), struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(db, sql, NULL, err);
    bool ok = true;
    while (sql_next(rows, &ok, err))
        ok = add(l, rows) || fail_memory(err);
    sqlite3_finalize(rows);
    return ok;
}

static bool check_recursion(struct loading *l)
{
    struct stored_tree *t = l->t;
    const struct call_node *nodes = t->tree.nodes.items;
    bool ok = (t->recursion = call_tree_recursion(&t->tree, t->function_count + 1, &t->edge_count));
    for (size_t i = 1; ok && i < l->stored.count; i++) {
        struct recursion truth = t->recursion[i];
        l->wrong += truth.outer_level != l->stored.items[i].outer_level ||
                    truth.first_edge != l->stored.items[i].first_edge;
        ok = !truth.edge ||
             map_put(&t->edges, map_pair(nodes[nodes[i].parent].function, nodes[i].function), truth.edge);
    }
    return ok;
}

bool stored_tree_load(struct stored_tree *t, struct verification *v, struct error *err)
{
    struct loading l = {t};
    bool ok =
        ((call_tree_start(&t->tree) && array_extend(&l.stored, 1)) || fail_memory(err)) &&
        read_rows(&l, v->db, "SELECT id FROM functions", add_function, err) &&
        read_rows(&l, v->db,
                  "SELECT id, parent_id, function_id, level, outer_level, first_edge FROM nodes ORDER BY id",
                  add_node, err) &&
        read_rows(&l, v->db, "SELECT id, node_id FROM stacks", add_stack, err) &&
        (check_recursion(&l) || fail_memory(err));
    const struct problem problems[] = {
        {0, "references", "a row of nodes refers to a missing row of functions", l.nameless},
        {0, "tree", "a node is not below a root by rising ids and levels", l.astray},
        {0, "tree", "a stack is at no node of the tree", l.leafless},
        {0, "tree", "a call path has two nodes", l.twins},
        {0, "tree", "a node's outer_level or first_edge is wrong", l.wrong},
    };
    for (size_t i = 0; ok && i < COUNT_OF(problems); i++)
        ok = verification_add(v, problems[i], err);
    free(l.stored.items);
    return ok;
}

void stored_tree_free(struct stored_tree *t)
{
    call_tree_free(&t->tree);
    free(t->recursion);
    id_map_free(&t->nodes);
    id_map_free(&t->functions);
    id_map_free(&t->stacks);
    map_free(&t->edges);
}
