/* A call tree with costs, in memory: what a filter or an estimate leaves. SQL sees it as rebuilt_tree. */
#ifndef QUERY_FUNCTIONS_COST_TREE_H
#define QUERY_FUNCTIONS_COST_TREE_H

#include "query/functions/functions.h"
#include "schema/support/call_tree.h"

struct node_cost {
    union amount self, total;
    int64_t calls;
};

/* What has become of a stored node. 0 is nothing. */
struct fate {
    int64_t stored_id;
    uint32_t frame; /* the node that its frame is */
    uint32_t heir;  /* the node that has its samples */
};

/* All zeros is an empty tree. */
struct cost_tree {
    struct call_tree tree;
    ARRAY(struct node_cost) costs;
    bool is_real, has_calls;
    bool has_overflowed; /* Some sum did not fit, so the tree cannot be published. */
    struct map function_numbers;
    ARRAY(int64_t) function_ids; /* by number, less 1 */
    ARRAY(struct fate) fates;

    /* Made by cost_tree_publish, and on first use. */
    struct recursion *recursion;
    struct node_cost *function_costs; /* by number */
    struct map fate_numbers;
};

/* The number that the tree has for a function's id, or 0 when memory runs out. */
uint32_t cost_tree_function(struct cost_tree *tree, int64_t id);

/* The child for a function's number, added if it is new. 0 when memory runs out. */
uint32_t cost_tree_child(struct cost_tree *tree, uint32_t parent, uint32_t function);

/* Adds a cost to a sum of the tree's, or a number of calls. */
static inline void cost_tree_add(struct cost_tree *tree, union amount *sum, union amount more)
{
    tree->has_overflowed |= !amount_add(sum, more, tree->is_real);
}

static inline void cost_tree_add_calls(struct cost_tree *tree, int64_t *sum, int64_t more)
{
    tree->has_overflowed |= __builtin_add_overflow(*sum, more, sum);
}

/* Works out the totals, puts the tree in the place of the connection's, and gives its size as the result.
 * `made` is empty afterwards. */
void cost_tree_publish(struct cost_tree *made, sqlite3_context *context);

void cost_tree_free(struct cost_tree *tree);

/* Makes the connection's tree, and registers the tables that show it. */
int add_tree_tables(sqlite3 *db, struct cost_tree **current);

/* Each registers its part, with the connection's tree as the user data. */
int add_rebuild_tree(sqlite3 *db, struct cost_tree *current);
int add_invert_tree(sqlite3 *db, struct cost_tree *current);
int add_packed_tree(sqlite3 *db, struct cost_tree *current);
int add_unfold_graph(sqlite3 *db, struct cost_tree *current);

#endif
