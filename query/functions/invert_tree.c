/* invert_tree(size, least, most_levels) turns rebuilt_tree upside down. `size` is ignored: it lets the call
 * that makes the tree stand there. A node with less than `least`, or below level `most_levels`, gets no
 * children. */
#include "query/functions/cost_tree.h"

/* A stack on its way up from its leaf. */
struct climber {
    uint32_t node;     /* where it stands in the old tree */
    uint32_t inverted; /* and in the new */
    union amount cost;
};

/* Climbers that stand on one node of the new tree. */
struct party {
    size_t first, end;
};

struct inverting {
    const struct cost_tree *old;
    struct cost_tree made;
    ARRAY(struct climber) climbers;
    ARRAY(struct party) parties;
    double least;
    int64_t most_levels;
};

static int compare_places(const void *left, const void *right)
{
    const struct climber *a = left, *b = right;
    return COMPARE(map_pair(a->inverted, a->node), map_pair(b->inverted, b->node));
}

static void settle(struct inverting *v, const struct climber *climber)
{
    cost_tree_add(&v->made, &v->made.costs.items[climber->inverted].self, climber->cost);
}

static bool goes_on(const struct inverting *v, struct party party)
{
    const struct climber *climbers = v->climbers.items;
    double cost = 0;
    for (size_t i = party.first; i < party.end; i++)
        cost += value_as_real(amount_value(climbers[i].cost, v->made.is_real));
    return (v->least <= 0 || cost >= v->least) &&
           v->made.tree.nodes.items[climbers[party.first].inverted].level <= v->most_levels;
}

/* Moves each climber up one frame, and splits the party by where they land. */
static bool climb(struct inverting *v, struct party party)
{
    struct climber *climbers = v->climbers.items;
    size_t end = party.first;
    bool are_together = true;
    for (size_t i = party.first; i < party.end; i++) {
        struct climber climber = climbers[i];
        if (!climber.node) {
            settle(v, &climber);
            continue;
        }
        const struct call_node *node = &v->old->tree.nodes.items[climber.node];
        climbers[end] = (struct climber){
            node->parent, cost_tree_child(&v->made, climber.inverted, node->function), climber.cost};
        if (!climbers[end].inverted)
            return false;
        are_together &= climbers[end++].inverted == climbers[party.first].inverted;
    }
    if (!are_together)
        qsort(climbers + party.first, end - party.first, sizeof *climbers, compare_places);
    for (struct party part = {party.first, party.first}; part.first < end; part.first = part.end) {
        while (part.end < end && climbers[part.end].inverted == climbers[part.first].inverted)
            part.end++;
        bool is_open = goes_on(v, part);
        if (is_open && !array_add(&v->parties, part))
            return false;
        for (size_t i = part.first; !is_open && i < part.end; i++)
            settle(v, &climbers[i]);
    }
    return true;
}

static void invert_tree(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const struct cost_tree *old = sqlite3_user_data(context);
    struct inverting v = {old,
                          {.is_real = old->is_real},
                          .least = sqlite3_value_double(arguments[1]),
                          .most_levels = sqlite3_value_int64(arguments[2])};
    bool ok = true;
    for (size_t i = 0; ok && i < old->function_ids.count; i++)
        ok = cost_tree_function(&v.made, old->function_ids.items[i]);
    for (uint32_t i = 1; ok && i < old->tree.nodes.count; i++)
        ok = !old->costs.items[i].self.integer ||
             array_add(&v.climbers, (struct climber){i, 0, old->costs.items[i].self});
    ok = ok && climb(&v, (struct party){0, v.climbers.count});
    while (ok && v.parties.count)
        ok = climb(&v, v.parties.items[--v.parties.count]);
    free(v.climbers.items);
    free(v.parties.items);
    if (ok)
        cost_tree_publish(&v.made, context);
    else
        sqlite3_result_error_nomem(context);
    cost_tree_free(&v.made);
}

int add_invert_tree(sqlite3 *db, struct cost_tree *current)
{
    return sqlite3_create_function(db, "invert_tree", 3, FUNCTION_FLAGS, current, invert_tree, NULL, NULL);
}
