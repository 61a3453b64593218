/* Checks outer_level and first_edge. SQL would have to walk up from every node, which is quadratic
 * in depth. */
#include "schema/upkeep/verify.h"

#include "schema/support/call_tree.h"

struct loaded_tree {
    struct call_tree tree;
    struct map nodes, functions; /* from an id to its number in the tree */
    ARRAY(struct recursion) stored;
    int64_t twins;
};

/* A node whose parent is not in the tree is left out: the walk from the roots has reported it. */
static bool add_node(struct loaded_tree *t, sqlite3_stmt *row)
{
    uint32_t parent = map_get(&t->nodes, (uint64_t)sqlite3_column_int64(row, 1));
    if (!parent && sqlite3_column_type(row, 1) != SQLITE_NULL)
        return true;
    uint32_t *function = map_slot(&t->functions, (uint64_t)sqlite3_column_int64(row, 2));
    if (!function)
        return false;
    *function = *function ? *function : (uint32_t)t->functions.count;
    uint32_t node = call_tree_child(&t->tree, parent, *function);
    if (!node || !map_put(&t->nodes, (uint64_t)sqlite3_column_int64(row, 0), node))
        return false;
    if (node < t->stored.count) {
        t->twins++;
        return true;
    }
    return array_add(&t->stored, (struct recursion){.outer_level = sqlite3_column_int(row, 3),
                                                    .first_edge = sqlite3_column_int64(row, 4) != 0});
}

bool verify_recursion(struct verification *v, struct error *err)
{
    struct loaded_tree t = {0};
    struct recursion *truth = NULL;
    size_t edge_count;
    int64_t wrong = 0;
    sqlite3_stmt *rows = sql_prepare(
        v->db, "SELECT id, parent_id, function_id, outer_level, first_edge FROM nodes ORDER BY id", NULL,
        err);
    bool ok = (call_tree_start(&t.tree) && array_extend(&t.stored, 1)) || fail_memory(err);
    while (sql_next(rows, &ok, err))
        ok = add_node(&t, rows) || fail_memory(err);
    ok = ok &&
         ((truth = call_tree_recursion(&t.tree, t.functions.count + 1, &edge_count)) || fail_memory(err));
    for (size_t i = 1; ok && i < t.stored.count; i++)
        wrong += truth[i].outer_level != t.stored.items[i].outer_level ||
                 truth[i].first_edge != t.stored.items[i].first_edge;
    ok = ok && verification_add(v, (struct problem){0, "tree", "a call path has two nodes", t.twins}, err) &&
         verification_add(
             v, (struct problem){0, "tree", "a node's outer_level or first_edge is wrong", wrong}, err);
    sqlite3_finalize(rows);
    free(truth);
    free(t.stored.items);
    map_free(&t.nodes);
    map_free(&t.functions);
    call_tree_free(&t.tree);
    return ok;
}
