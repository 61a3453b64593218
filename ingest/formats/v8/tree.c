#include "ingest/formats/v8/tree.h"

#include "schema/support/limits.h"

#include <inttypes.h>
#include <stdio.h>

#define NO_ID INT64_MIN

const char v8_hint[] = "record it again with node --cpu-prof or --heap-prof, or save it again from DevTools";

struct text_range {
    size_t start, size;
};

/* A node's name may come after the nodes within it. */
struct v8_open_node {
    uint32_t row;
    bool has_frame;
    size_t texts_before;
    struct text_range name, url;
    uint32_t line, column; /* counted from 1; 0 if unknown */
};

/* The node in `row` names another as its child or parent. */
struct v8_link {
    uint32_t row;
    bool names_child;
    int64_t id;
};

bool v8_has(struct span head, const char *path)
{
    static const char *const wrappers[] = {"", "profile.", "result.profile."};
    char whole[128];
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        snprintf(whole, sizeof whole, "%s%s", wrappers[i], path);
        if (json_has(head, whole))
            return true;
    }
    return false;
}

/* Row 0 stands for no node. */
static bool start_rows(struct v8_tree *tree)
{
    return array_extend(&tree->nodes, 1) && array_extend(&tree->stacks.rows, 1);
}

static struct v8_open_node *innermost(struct v8_tree *tree)
{
    return &tree->open.items[tree->open.count - 1];
}

bool v8_tree_begin(void *context, int place, struct error *err)
{
    struct v8_tree *tree = context;
    if (place == V8_FRAME)
        innermost(tree)->has_frame = true;
    if (place != V8_NODE)
        return true;
    if (!start_rows(tree))
        return fail_memory(err);
    if (tree->nodes.count > LIMIT_ROWS)
        return fail(err, "record a shorter profile", "the number of nodes is above the limit of %d",
                    LIMIT_ROWS);
    struct v8_open_node open = {.row = (uint32_t)tree->nodes.count, .texts_before = tree->texts.size};
    struct stack_row row = {.parent = tree->open.count ? innermost(tree)->row : 0};
    return (array_add(&tree->nodes, (struct v8_node){NO_ID}) && array_add(&tree->stacks.rows, row) &&
            array_add(&tree->open, open)) ||
           fail_memory(err);
}

static struct span text_at(const struct v8_tree *tree, struct text_range range)
{
    return span_head(span_tail(buffer_span(&tree->texts), range.start), range.size);
}

bool v8_tree_end(void *context, int place, struct error *err)
{
    struct v8_tree *tree = context;
    if (place != V8_NODE)
        return true;
    const struct v8_open_node *open = &tree->open.items[--tree->open.count];
    if (!open->has_frame)
        return fail(err, v8_hint, "a node has neither \"callFrame\" nor \"functionName\"");
    struct function_spec spec = {text_at(tree, open->name), text_at(tree, open->url), .line = open->line,
                                 .distinct = map_pair(open->line, open->column)};
    if (!spec.name.size || span_is(spec.name, "(anonymous function)"))
        spec.name = span_of("(anonymous)");
    if (!span_is(spec.name, "(root)"))
        tree->stacks.rows.items[open->row].frame.function = builder_function(tree->out, spec);
    tree->texts.size = open->texts_before;
    return true;
}

static bool keep_text(struct v8_tree *tree, struct value text, struct text_range *range)
{
    *range = (struct text_range){tree->texts.size, text.size};
    buffer_add(&tree->texts, value_as_span(text));
    return !tree->texts.failed;
}

static uint32_t counted_from_one(int64_t number)
{
    return number >= 0 && number < UINT32_MAX ? (uint32_t)number + 1 : 0;
}

bool v8_tree_take(void *context, int place, struct value value, struct error *err)
{
    struct v8_tree *tree = context;
    if (!tree->open.count)
        return true;
    struct v8_open_node *open = innermost(tree);
    switch (place) {
    case V8_NODE: /* Not a node, but the id of a child. */
        return array_add(&tree->links, (struct v8_link){open->row, true, value.integer}) || fail_memory(err);
    case V8_PARENT:
        return array_add(&tree->links, (struct v8_link){open->row, false, value.integer}) || fail_memory(err);
    case V8_ID:
        tree->nodes.items[open->row].id = value.integer;
        return true;
    case V8_COST:
        tree->nodes.items[open->row].cost = value.integer;
        return value.integer >= 0 ||
               fail(err, v8_hint, "a node has the negative cost %" PRId64, value.integer);
    case V8_NAME:
        open->has_frame = true;
        return keep_text(tree, value, &open->name) || fail_memory(err);
    case V8_URL:
        return keep_text(tree, value, &open->url) || fail_memory(err);
    case V8_LINE:
        open->line = counted_from_one(value.integer);
        return true;
    case V8_COLUMN:
        open->column = counted_from_one(value.integer);
        return true;
    default:
        return true;
    }
}

bool v8_tree_move(struct v8_tree *from, struct v8_tree *to)
{
    bool ok = !to || start_rows(to);
    uint32_t shift = ok && to ? (uint32_t)to->nodes.count - 1 : 0;
    for (size_t i = 1; ok && to && i < from->nodes.count; i++) {
        struct stack_row row = from->stacks.rows.items[i];
        row.parent += row.parent ? shift : 0;
        ok = array_add(&to->nodes, from->nodes.items[i]) && array_add(&to->stacks.rows, row);
    }
    for (size_t i = 0; ok && to && i < from->links.count; i++) {
        from->links.items[i].row += shift;
        ok = array_add(&to->links, from->links.items[i]);
    }
    from->nodes.count = from->stacks.rows.count = from->links.count = 0;
    return ok;
}

uint32_t v8_tree_row(const struct v8_tree *tree, int64_t id)
{
    return (uint64_t)id < tree->small_id_rows.count ? tree->small_id_rows.items[id]
                                                    : map_get(&tree->other_rows, (uint64_t)id);
}

static bool index_ids(struct v8_tree *tree, struct error *err)
{
    if (!array_extend(&tree->small_id_rows, 2 * tree->nodes.count))
        return fail_memory(err);
    for (uint32_t row = 1; row < tree->nodes.count; row++) {
        int64_t id = tree->nodes.items[row].id;
        if (id == NO_ID)
            continue;
        if (v8_tree_row(tree, id))
            return fail(err, v8_hint, "two nodes have the id %" PRId64, id);
        if ((uint64_t)id < tree->small_id_rows.count)
            tree->small_id_rows.items[id] = row;
        else if (!map_put(&tree->other_rows, (uint64_t)id, row))
            return fail_memory(err);
    }
    return true;
}

static bool follow_link(struct v8_tree *tree, struct v8_link link, struct error *err)
{
    bool names_child = link.names_child;
    uint32_t other = v8_tree_row(tree, link.id);
    if (!other && tree->may_lack_nodes) {
        tree->nodes.items[link.row].is_lost |= !names_child;
        return true;
    }
    if (!other)
        return fail(err, v8_hint, "nodes[%" PRIu32 "] has the %s %" PRId64 ", which is no node's id",
                    link.row - 1, names_child ? "child" : "parent", link.id);
    uint32_t child = names_child ? other : link.row, parent = names_child ? link.row : other;
    uint32_t *known = &tree->stacks.rows.items[child].parent;
    if (*known && *known != parent)
        return fail(err, v8_hint, "nodes[%" PRIu32 "] has two parents", child - 1);
    *known = parent;
    return true;
}

/* Walks up from each row until it meets a row that a walk has been to. If that walk is itself, it has gone
 * round. What lies below a lost node is lost too. */
static bool check_ancestors(struct v8_tree *tree, struct error *err)
{
    uint32_t *walks = calloc(tree->nodes.count, sizeof *walks), circle = 0;
    const struct stack_row *rows = tree->stacks.rows.items;
    struct v8_node *nodes = tree->nodes.items;
    if (!walks)
        return fail_memory(err);
    for (uint32_t start = 1; !circle && start < tree->nodes.count; start++) {
        uint32_t row = start;
        bool is_lost = false;
        for (; row && !walks[row]; row = rows[row].parent) {
            walks[row] = start;
            is_lost |= nodes[row].is_lost;
        }
        circle = walks[row] == start ? row : 0;
        for (uint32_t below = start; (is_lost || nodes[row].is_lost) && below != row;
             below = rows[below].parent)
            nodes[below].is_lost = true;
    }
    free(walks);
    return !circle || fail(err, v8_hint, "nodes[%" PRIu32 "] is its own ancestor", circle - 1);
}

bool v8_tree_link(struct v8_tree *tree, struct error *err)
{
    if (tree->nodes.count < 2 && !tree->may_lack_nodes)
        return fail(err, v8_hint, "there is no call tree under \"nodes\" or \"head\"");
    bool ok = (start_rows(tree) || fail_memory(err)) && index_ids(tree, err);
    for (size_t i = 0; ok && i < tree->links.count; i++)
        ok = follow_link(tree, tree->links.items[i], err);
    for (size_t row = 1, roots = 0; ok && row < tree->nodes.count; row++)
        if (!tree->stacks.rows.items[row].parent && !tree->nodes.items[row].is_lost && roots++)
            builder_warn(tree->out, "nodes with no parent, taken as roots");
    return ok && check_ancestors(tree, err);
}

bool v8_tree_add_costs(struct v8_tree *tree, uint32_t thread, uint32_t metric, struct error *err)
{
    for (uint32_t row = 1; row < tree->nodes.count; row++) {
        struct sample sample = {.thread = thread};
        int64_t cost = tree->nodes.items[row].cost;
        if (!cost)
            continue;
        if (!stack_table_get(&tree->stacks, row, tree->out, &sample.stack))
            return fail_memory(err);
        builder_add(tree->out, builder_sample(tree->out, sample), metric, value_integer(cost));
    }
    return true;
}

void v8_tree_free(struct v8_tree *tree)
{
    free(tree->nodes.items);
    stack_table_free(&tree->stacks);
    free(tree->open.items);
    buffer_free(&tree->texts);
    free(tree->links.items);
    free(tree->small_id_rows.items);
    map_free(&tree->other_rows);
}
