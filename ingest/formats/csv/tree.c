/* A call tree with a row for each node, in any order: id, parent_id, function. */
#include "ingest/formats/csv/table.h"

#define ON_THE_WAY UINT32_MAX

/* What an id stands for. One that is only named as a parent has no function. */
struct tree_node {
    size_t row;
    uint32_t parent; /* an id's number; 0 for a root */
    uint32_t function;
    uint32_t made; /* the builder's node, or ON_THE_WAY while its ancestors are looked for */
};

struct tree {
    struct cost_table *table;
    struct interner ids;
    ARRAY(struct tree_node) nodes; /* by number in `ids` */
    ARRAY(uint32_t) row_ids, way;
    struct buffer text;
};

/* The id's number, or 0 for none. A data frame writes its integers as 3.0 in a column that has gaps. */
static bool number_id(struct tree *tree, struct span cell, uint32_t *out)
{
    int64_t integer;
    *out = 0;
    if (cell_is_missing(cell))
        return true;
    tree->text.size = 0;
    if (cell_integer(cell, &integer))
        buffer_add_integer(&tree->text, integer);
    else
        buffer_add(&tree->text, cell_trim(cell));
    *out = tree->text.failed ? 0 : interner_add(&tree->ids, buffer_span(&tree->text));
    return (*out && array_extend(&tree->nodes, (size_t)*out + 1)) || fail_memory(tree->table->err);
}

static bool define_node(struct tree *tree, size_t row)
{
    struct cost_table *t = tree->table;
    const struct sheet *sheet = &t->sheet;
    struct tree_node node = {row};
    uint32_t id;
    if (!sheet_cell(sheet, row, t->function).size && !cost_table_has_costs(t, row)) {
        builder_skip(t->out, "rows with no value");
        return true;
    }
    if (!number_id(tree, sheet_cell(sheet, row, t->id), &id) ||
        !number_id(tree, sheet_cell(sheet, row, t->parent), &node.parent))
        return false;
    if (!id)
        return sheet_fail(sheet, row, t->id, t->err, "give each row of a tree an id", "the id is missing");
    node.function = cost_table_function(t, row);
    struct tree_node *known = &tree->nodes.items[id];
    bool may_repeat = t->metric != NO_COLUMN || t->thread != NO_COLUMN;
    if (known->function && !(may_repeat && known->function == node.function && known->parent == node.parent))
        return sheet_fail(sheet, row, t->id, t->err, "give each node an id of its own",
                          "'%.*s' is also the id in line %lld", SPAN_SHOWN(sheet_cell(sheet, row, t->id)),
                          (long long)sheet->rows.items[known->row].line);
    *known = node;
    tree->row_ids.items[row] = id;
    return true;
}

/* A root's parent may be written 0 or -1, and the first row may be the top of a subtree. */
static bool check_parent(struct tree *tree, uint32_t id)
{
    struct cost_table *t = tree->table;
    struct tree_node *node = &tree->nodes.items[id];
    struct span parent = interner_get(&tree->ids, node->parent);
    if (!node->parent || tree->nodes.items[node->parent].function)
        return true;
    if (!span_is(parent, "0") && !span_is(parent, "-1")) {
        if (id != tree->row_ids.items[0])
            return sheet_fail(&t->sheet, node->row, t->parent, t->err,
                              "add that row, or leave the cell empty for a root", "no row has the id '%.*s'",
                              SPAN_SHOWN(parent));
        builder_warn(t->out, "first rows whose parent is not in the file");
    }
    node->parent = 0;
    return true;
}

static bool make_node(struct tree *tree, uint32_t id)
{
    struct cost_table *t = tree->table;
    struct tree_node *nodes = tree->nodes.items;
    for (; id && !nodes[id].made; id = nodes[id].parent) {
        nodes[id].made = ON_THE_WAY;
        if (!check_parent(tree, id))
            return false;
        if (!array_add(&tree->way, id))
            return fail_memory(t->err);
    }
    if (nodes[id].made == ON_THE_WAY)
        return sheet_fail(&t->sheet, nodes[id].row, t->parent, t->err, "leave a root's parent empty",
                          "the node '%.*s' is its own ancestor", SPAN_SHOWN(interner_get(&tree->ids, id)));
    while (tree->way.count) {
        struct tree_node *node = &nodes[tree->way.items[--tree->way.count]];
        node->made = builder_node(t->out, nodes[node->parent].made, node->function);
    }
    return true;
}

bool csv_read_tree(struct cost_table *t)
{
    struct tree tree = {t};
    size_t count = t->sheet.rows.count;
    bool ok = array_extend(&tree.row_ids, count + 1) || fail_memory(t->err);
    for (size_t row = 0; ok && row < count; row++)
        ok = define_node(&tree, row);
    for (size_t row = 0; ok && row < count && !builder_failed(t->out); row++) {
        uint32_t id = tree.row_ids.items[row];
        ok = !id || (make_node(&tree, id) &&
                     cost_table_add(t, row, builder_node_stack(t->out, tree.nodes.items[id].made), 0));
    }
    interner_free(&tree.ids);
    buffer_free(&tree.text);
    free(tree.nodes.items);
    free(tree.row_ids.items);
    free(tree.way.items);
    return ok;
}
