#include "ingest/formats/stack_table.h"

/* Gives a node to the row, and to those of its ancestors that have none yet. */
static bool enter(struct stack_table *table, uint32_t row, struct builder *out)
{
    struct stack_row *rows = table->rows.items;
    for (table->path.count = 0; row && !rows[row].is_entered; row = rows[row].parent)
        if (!array_add(&table->path, row))
            return false;
    while (table->path.count) {
        struct stack_row *child = &rows[table->path.items[--table->path.count]];
        const struct stack_row *parent = &rows[child->parent];
        child->node =
            child->frame.function ? builder_node(out, parent->node, child->frame.function) : parent->node;
        child->has_lines = parent->has_lines || child->frame.line;
        child->is_entered = true;
    }
    return true;
}

static bool add_with_lines(struct stack_table *table, uint32_t leaf, struct builder *out)
{
    struct stack_row *rows = table->rows.items;
    size_t depth = 0;
    for (uint32_t row = leaf; row; row = rows[row].parent)
        depth += rows[row].frame.function != 0;
    if (!array_reserve(&table->frames, depth))
        return false;
    size_t level = depth;
    for (uint32_t row = leaf; level; row = rows[row].parent)
        if (rows[row].frame.function)
            table->frames.items[--level] = rows[row].frame;
    rows[leaf].stack = builder_stack(out, table->frames.items, depth);
    return true;
}

bool stack_table_get(struct stack_table *table, uint32_t row, struct builder *out, uint32_t *stack)
{
    struct stack_row *leaf = &table->rows.items[row];
    if (!leaf->stack && !builder_failed(out)) {
        if (!enter(table, row, out) || (leaf->has_lines && !add_with_lines(table, row, out)))
            return false;
        if (!leaf->has_lines)
            leaf->stack = builder_node_stack(out, leaf->node);
    }
    *stack = leaf->stack;
    return true;
}

void stack_table_free(struct stack_table *table)
{
    free(table->rows.items);
    free(table->path.items);
    free(table->frames.items);
    *table = (struct stack_table){0};
}
