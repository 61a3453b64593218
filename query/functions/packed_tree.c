#include "query/functions/packed_tree.h"

static uint64_t size_of(const struct packed_head *head)
{
    return sizeof *head + head->functions * (uint64_t)sizeof(int64_t) +
           head->costs * (uint64_t)sizeof(struct packed_cost) +
           head->nodes * (uint64_t)sizeof(struct packed_node);
}

static bool has_cost(const struct node_cost *cost)
{
    return cost->self.integer || cost->calls;
}

static void pack_tree(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    const struct cost_tree *tree = sqlite3_user_data(context);
    struct packed_head head = {(uint32_t)tree->function_ids.count, 0, (uint32_t)tree->tree.nodes.count,
                               tree->is_real, tree->has_calls};
    for (uint32_t i = 1; i < head.nodes; i++)
        head.costs += has_cost(&tree->costs.items[i]);
    struct buffer blob = {0};
    buffer_reserve(&blob, (size_t)size_of(&head));
    buffer_add_bytes(&blob, &head, sizeof head);
    buffer_add_bytes(&blob, tree->function_ids.items, head.functions * sizeof(int64_t));
    for (uint32_t i = 1; i < head.nodes; i++) {
        const struct node_cost *cost = &tree->costs.items[i];
        if (has_cost(cost))
            buffer_add_bytes(&blob, &(struct packed_cost){cost->self, cost->calls, i},
                             sizeof(struct packed_cost));
    }
    for (uint32_t i = 0; i < head.nodes; i++) {
        const struct call_node *node = &tree->tree.nodes.items[i];
        buffer_add_bytes(&blob, &(struct packed_node){node->parent, node->function},
                         sizeof(struct packed_node));
    }
    if (blob.failed) {
        buffer_free(&blob);
        sqlite3_result_error_nomem(context);
    } else {
        sqlite3_result_blob64(context, blob.data, blob.size, free);
    }
}

static bool is_sound(const struct packed_tree *tree)
{
    bool ok = true;
    for (uint32_t i = 0; i < tree->head->costs; i++)
        ok &= tree->costs[i].node > 0 && tree->costs[i].node < tree->head->nodes;
    for (uint32_t i = 1; i < tree->head->nodes; i++)
        ok &= tree->nodes[i].parent < i && tree->nodes[i].function - 1 < tree->head->functions;
    return ok;
}

bool packed_tree_read(struct span blob, struct packed_tree *out, struct error *err)
{
    *out = (struct packed_tree){calloc(1, blob.size + sizeof *out->head)};
    if (!out->head)
        return fail_memory(err);
    if (blob.size)
        memcpy(out->head, blob.data, blob.size);
    bool is_whole = size_of(out->head) == blob.size;
    if (is_whole) {
        out->function_ids = (const int64_t *)(out->head + 1);
        out->costs = (const struct packed_cost *)(out->function_ids + out->head->functions);
        out->nodes = (const struct packed_node *)(out->costs + out->head->costs);
    }
    return (is_whole && is_sound(out)) || fail(err, "only packed_tree() makes one", "this is no packed tree");
}

/* The sums fitted when the tree was made. */
struct node_cost *packed_tree_costs(const struct packed_tree *tree)
{
    struct node_cost *costs = calloc((size_t)tree->head->nodes + 1, sizeof *costs);
    for (uint32_t i = 0; costs && i < tree->head->costs; i++)
        costs[tree->costs[i].node] = (struct node_cost){tree->costs[i].self, .calls = tree->costs[i].calls};
    for (uint32_t i = tree->head->nodes; costs && i-- > 1;) {
        (void)amount_add(&costs[i].total, costs[i].self, tree->head->is_real);
        (void)amount_add(&costs[tree->nodes[i].parent].total, costs[i].total, tree->head->is_real);
    }
    return costs;
}

int add_packed_tree(sqlite3 *db, struct cost_tree *current)
{
    return add_functions(db, (const struct sql_function[]){{"packed_tree", 0, pack_tree}, {0}}, current);
}
