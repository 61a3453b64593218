/* The rows that runs share, in memory, where each run's costs can be checked in one reading of its rows. */
#ifndef SCHEMA_VERIFY_TREE_H
#define SCHEMA_VERIFY_TREE_H

#include "schema/support/call_tree.h"
#include "schema/support/id_map.h"
#include "schema/verify/verify.h"

/* All zeros is empty. */
struct stored_tree {
    struct call_tree tree;
    struct recursion *recursion; /* by node, as it should be */
    size_t function_count, edge_count;
    /* From an id to a number: in the tree, of a function, and of the stack's node plus 1. */
    struct id_map nodes, functions, stacks;
    struct map edges; /* from a pair of functions' numbers to the edge of `recursion` */
};

/* Adds the problems that it meets. A node that is not below a root is left out. */
bool stored_tree_load(struct stored_tree *t, struct verification *v, struct error *err);
void stored_tree_free(struct stored_tree *t);

#endif
