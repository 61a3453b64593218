/* A tree of call paths in memory. Nodes and functions count from 1; node 0 stands above the roots.
 * A parent always has a smaller number than its children. All zeros is an empty tree. */
#ifndef SCHEMA_SUPPORT_CALL_TREE_H
#define SCHEMA_SUPPORT_CALL_TREE_H

#include "schema/support/array.h"
#include "schema/support/map.h"

struct call_node {
    uint32_t parent, function, first_child, next_sibling;
    int32_t level; /* 0 for a root */
};

struct call_tree {
    ARRAY(struct call_node) nodes;
    struct map later_children; /* Most nodes have one child, which needs no look-up. */
};

/* Adds node 0. The other functions need it. */
bool call_tree_start(struct call_tree *tree);

uint32_t call_tree_later_child(struct call_tree *tree, uint32_t parent, uint32_t function);

/* The node for a call of `function` from `parent`, added if it is new. 0 when memory runs out. */
static inline uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t first = tree->nodes.items[parent].first_child;
    if (first && tree->nodes.items[first].function == function)
        return first;
    return call_tree_later_child(tree, parent, function);
}

/* Drops the nodes that are not kept, and numbers the others depth first. The parent of a kept node must be
 * kept. No child can be looked up or added afterwards. Gives an array of new numbers by old, with 0 for a
 * dropped node, which the caller frees; NULL when memory runs out. */
uint32_t *call_tree_sort(struct call_tree *tree, const bool *is_kept);

void call_tree_free(struct call_tree *tree);

/* What it takes to count a recursive stack once, for each node. */
struct recursion {
    int32_t outer_level;     /* of the nearest ancestor with the same function, else -1 */
    uint32_t edge : 31;      /* numbers the distinct pairs of caller and callee from 1; 0 for a root */
    uint32_t first_edge : 1; /* whether no ancestor has the same pair */
};

/* An array by node, which the caller frees; NULL when memory runs out. Functions are
 * below `function_limit`. */
struct recursion *call_tree_recursion(const struct call_tree *tree, size_t function_limit,
                                      size_t *edge_count);

#endif
