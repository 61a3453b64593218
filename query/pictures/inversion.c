#include "query/pictures/inversion.h"

#include <math.h>

struct upright_node {
    int64_t id, parent_id;
    double self;
    uint32_t parent, function;
};

/* A stack on its way up from its leaf. */
struct climber {
    uint32_t node, function; /* where it stands; both 0 above the roots */
    enum picture_side side;
    double cost;
};

/* The climbers that would make one frame. */
struct party {
    size_t first, end;
    uint32_t parent;
    double total[PICTURE_SIDES], width;
};

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(((const struct upright_node *)left)->id, ((const struct upright_node *)right)->id);
}

static bool read_nodes(struct inversion *v, struct query *q, const struct map *functions, struct error *err)
{
    sqlite3_stmt *row =
        query_prepare(q, "SELECT id, parent_id, self, function_id FROM scope_tree", NULL, err);
    size_t first = v->nodes.count;
    bool ok = true, is_sorted = true;
    while (sql_next(row, &ok, err)) {
        struct upright_node node = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                    sqlite3_column_double(row, 2), 0,
                                    map_get(functions, (uint64_t)sqlite3_column_int64(row, 3))};
        is_sorted &= v->nodes.count == first || v->nodes.items[v->nodes.count - 1].id < node.id;
        ok = array_add(&v->nodes, node) || fail_memory(err);
    }
    sqlite3_finalize(row);
    if (!is_sorted)
        qsort(v->nodes.items + first, v->nodes.count - first, sizeof *v->nodes.items, compare_ids);
    return ok;
}

bool inversion_add_side(struct inversion *v, struct query *q, enum picture_side side,
                        const struct map *functions, struct error *err)
{
    bool ok = array_extend(&v->nodes, 1) || fail_memory(err);
    size_t first = v->nodes.count;
    ok = ok && read_nodes(v, q, functions, err);
    for (size_t i = first; ok && i < v->nodes.count; i++) {
        struct upright_node *node = &v->nodes.items[i], wanted = {node->parent_id};
        const struct upright_node *parent =
            i > first && node[-1].id == wanted.id
                ? node - 1
                : bsearch(&wanted, v->nodes.items + first, i - first, sizeof wanted, compare_ids);
        node->parent = parent ? (uint32_t)(parent - v->nodes.items) : 0;
        ok = node->self == 0 ||
             array_add(&v->climbers, (struct climber){(uint32_t)i, node->function, side, node->self}) ||
             fail_memory(err);
    }
    return ok;
}

static bool push(struct inversion *v, struct party party)
{
    if (!array_add(&v->waiting, party))
        return false;
    size_t at = v->waiting.count - 1;
    for (; at && v->waiting.items[(at - 1) / 2].width < party.width; at = (at - 1) / 2)
        v->waiting.items[at] = v->waiting.items[(at - 1) / 2];
    v->waiting.items[at] = party;
    return true;
}

static struct party pop(struct inversion *v)
{
    struct party *heap = v->waiting.items, widest = heap[0], last = heap[--v->waiting.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < v->waiting.count; at = child) {
        child += child + 1 < v->waiting.count && heap[child + 1].width > heap[child].width;
        if (heap[child].width <= last.width)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return widest;
}

static int compare_climbers(const void *left, const void *right)
{
    const struct climber *a = left, *b = right;
    return COMPARE(map_pair(a->function, a->node), map_pair(b->function, b->node));
}

/* Splits a frame's climbers by the function that they have reached. The wide parties wait for their turn. */
static bool split(struct inversion *v, struct party all, const double least[PICTURE_SIDES])
{
    struct climber *climbers = v->climbers.items;
    size_t differs = all.first;
    while (differs < all.end && climbers[differs].function == climbers[all.first].function)
        differs++;
    if (differs < all.end)
        qsort(climbers + all.first, all.end - all.first, sizeof *climbers, compare_climbers);
    for (size_t at = all.first; at < all.end;) {
        struct party part = {at, at, all.parent};
        for (; at < all.end && climbers[at].function == climbers[part.first].function; part.end = ++at)
            part.total[climbers[at].side] += climbers[at].cost;
        for (int side = 0; side < PICTURE_SIDES; side++)
            if (fabs(part.total[side]) >= least[side])
                part.width = fmax(part.width, fabs(part.total[side]));
        if (part.width > 0 && !push(v, part))
            return false;
    }
    return true;
}

/* Moves the party up to its callers. Those that stand on a root end in this frame. */
static struct party climb(struct inversion *v, struct party party, uint32_t frame, struct flame_cost *cost)
{
    struct party above = {party.first, party.first, frame};
    for (size_t i = party.first; i < party.end; i++) {
        struct climber climber = v->climbers.items[i];
        climber.node = v->nodes.items[climber.node].parent;
        climber.function = v->nodes.items[climber.node].function;
        if (climber.node)
            v->climbers.items[above.end++] = climber;
        else
            cost->self[climber.side] += climber.cost;
    }
    return above;
}

bool inversion_make_frames(struct inversion *v, const double least[PICTURE_SIDES], struct flame *flame,
                           bool *is_cut, struct error *err)
{
    bool ok = split(v, (struct party){0, v->climbers.count}, least);
    while (ok && v->waiting.count && flame->tree.nodes.count <= FLAME_MOST_FRAMES) {
        struct party party = pop(v);
        uint32_t frame = call_tree_child(&flame->tree, party.parent, v->climbers.items[party.first].function);
        if (!frame || !array_extend(&flame->costs, flame->tree.nodes.count))
            return fail_memory(err);
        struct flame_cost *cost = &flame->costs.items[frame];
        memcpy(cost->total, party.total, sizeof cost->total);
        ok = split(v, climb(v, party, frame, cost), least);
    }
    *is_cut = v->waiting.count > 0;
    return ok || fail_memory(err);
}

void inversion_free(struct inversion *v)
{
    free(v->nodes.items);
    free(v->climbers.items);
    free(v->waiting.items);
}
