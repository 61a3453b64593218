#include "schema/support/call_tree.h"

bool call_tree_start(struct call_tree *tree)
{
    return array_add(&tree->nodes, (struct call_node){.level = -1});
}

uint32_t call_tree_later_child(struct call_tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t first = tree->nodes.items[parent].first_child, *slot = NULL;
    if (first && !(slot = map_slot(&tree->later_children, map_pair(parent, function))))
        return 0;
    if (slot && *slot)
        return *slot;
    uint32_t node = (uint32_t)tree->nodes.count;
    struct call_node made = {
        .parent = parent, .function = function, .level = tree->nodes.items[parent].level + 1};
    if (node == INT32_MAX || !array_add(&tree->nodes, made))
        return 0;
    struct call_node *nodes = tree->nodes.items;
    if (slot) {
        nodes[node].next_sibling = nodes[first].next_sibling;
        nodes[first].next_sibling = *slot = node;
    } else {
        nodes[parent].first_child = node;
    }
    return node;
}

/* A subtree takes a stretch of numbers, so a node's next sibling can only be the node after that stretch. */
static void copy_sorted(struct call_tree *tree, const bool *is_kept, uint32_t *numbers,
                        struct call_node *sorted)
{
    struct call_node *old = tree->nodes.items;
    size_t count = tree->nodes.count;
    /* Until a node has its number, `numbers` holds how many lie below it. */
    for (size_t node = count - 1; node > 0; node--)
        numbers[old[node].parent] += numbers[node] + is_kept[node];
    uint32_t end = numbers[0] + 1;
    sorted[0] = (struct call_node){.level = -1, .first_child = end > 1};
    numbers[0] = 0;
    /* From then on, its old `first_child` is the number for its next child. */
    old[0].first_child = 1;
    for (size_t node = 1; node < count; node++) {
        if (!is_kept[node])
            continue;
        uint32_t parent = old[node].parent, below = numbers[node], number = old[parent].first_child;
        numbers[node] = number;
        old[node].first_child = number + 1;
        old[parent].first_child += below + 1;
        sorted[number] = (struct call_node){numbers[parent], old[node].function, below ? number + 1 : 0,
                                            number + below + 1, old[node].level};
    }
    for (struct call_node *node = sorted + 1; node < sorted + end; node++)
        if (node->next_sibling == end || sorted[node->next_sibling].parent != node->parent)
            node->next_sibling = 0;
    tree->nodes.count = end;
}

uint32_t *call_tree_sort(struct call_tree *tree, const bool *is_kept)
{
    map_free(&tree->later_children);
    uint32_t *numbers = calloc(tree->nodes.count, sizeof *numbers);
    struct call_node *sorted = numbers ? calloc(tree->nodes.count, sizeof *sorted) : NULL;
    if (!sorted) {
        free(numbers);
        return NULL;
    }
    copy_sorted(tree, is_kept, numbers, sorted);
    free(tree->nodes.items);
    tree->nodes.items = sorted;
    tree->nodes.capacity = tree->nodes.count;
    return numbers;
}

void call_tree_free(struct call_tree *tree)
{
    free(tree->nodes.items);
    map_free(&tree->later_children);
    *tree = (struct call_tree){0};
}

struct recursion *call_tree_recursion(const struct call_tree *tree, size_t function_limit, size_t *edge_count)
{
    const struct call_node *nodes = tree->nodes.items;
    struct recursion *found = calloc(tree->nodes.count, sizeof *found);
    int32_t *open_level = calloc(function_limit + 1, sizeof *open_level); /* plus 1, so that 0 is none */
    bool *edge_is_open = calloc(tree->nodes.count + 1, sizeof *edge_is_open);
    struct map edges = {0};
    bool ok = found && open_level && edge_is_open;

    for (uint32_t node = nodes[0].first_child; ok && node;) {
        uint32_t function = nodes[node].function, edge = 0;
        if (nodes[node].parent) {
            uint32_t *slot = map_slot(&edges, map_pair(nodes[nodes[node].parent].function, function));
            if (!(ok = slot != NULL))
                break;
            edge = *slot = *slot ? *slot : (uint32_t)edges.count;
        }
        found[node] = (struct recursion){open_level[function] - 1, edge & INT32_MAX, !edge_is_open[edge]};
        open_level[function] = nodes[node].level + 1;
        edge_is_open[edge] = true;

        uint32_t next = nodes[node].first_child;
        for (; !next && node; node = nodes[node].parent) {
            open_level[nodes[node].function] = found[node].outer_level + 1;
            edge_is_open[found[node].edge] = !found[node].first_edge;
            next = nodes[node].next_sibling;
        }
        node = next;
    }
    *edge_count = edges.count;
    map_free(&edges);
    free(edge_is_open);
    free(open_level);
    if (ok)
        return found;
    free(found);
    return NULL;
}
