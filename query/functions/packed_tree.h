/* packed_tree(): the connection's tree as a blob, so that a table can hold several. Only this process can
 * read it. */
#ifndef QUERY_FUNCTIONS_PACKED_TREE_H
#define QUERY_FUNCTIONS_PACKED_TREE_H

#include "query/functions/cost_tree.h"

struct packed_head {
    uint32_t functions, costs, nodes; /* how many of each follow, in this order */
    uint16_t is_real, has_calls;
};

/* Only a node with a self cost or calls has one. */
struct packed_cost {
    union amount self;
    int64_t calls, node;
};

/* Nodes and functions count from 1, as in the tree. */
struct packed_node {
    uint32_t parent, function;
};

struct packed_tree {
    struct packed_head *head;    /* owns the rest */
    const int64_t *function_ids; /* by number, less 1 */
    const struct packed_cost *costs;
    const struct packed_node *nodes;
};

/* Makes a copy, and checks it. Free `head` after a failure too. */
bool packed_tree_read(struct span blob, struct packed_tree *out, struct error *err);

/* The costs by node, totals included, for the caller to free. NULL when memory runs out. */
struct node_cost *packed_tree_costs(const struct packed_tree *tree);

#endif
