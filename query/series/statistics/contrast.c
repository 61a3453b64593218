#include "query/series/statistics/contrast.h"

#include <math.h>
#include <string.h>

/* A move changes what the code costs by a little, through its calls and its registers. So this much is
 * all. */
#define WHOLLY_MOVED 0.9

static bool make_room(struct contrast *c)
{
    size_t count = c->nights->items.count;
    if (count <= c->count)
        return true;
    struct part *parts = realloc(c->parts, count * sizeof *parts);
    if (!parts)
        return false;
    memset(parts + c->count, 0, (count - c->count) * sizeof *parts);
    c->parts = parts;
    c->count = count;
    free(c->queue);
    return (c->queue = malloc(count * sizeof *c->queue)) != NULL;
}

bool contrast_start(const struct grid *grid, struct contrast *out)
{
    *out = (struct contrast){grid, grid->nights};
    return make_room(out);
}

void contrast_free(struct contrast *c)
{
    free(c->parts);
    free(c->queue);
    free(c->links.items);
    map_free(&c->by_ends);
}

void contrast_add_costs(struct contrast *c, size_t index, enum side side, double weight)
{
    const struct night *night = &c->nights->all.items[index];
    for (const struct cost *cost = c->nights->costs.items + night->first;
         cost < c->nights->costs.items + night->end; cost++) {
        struct part *part = &c->parts[cost->item];
        part->self[side] += cost->self * weight;
        part->total[side] += cost->total * weight;
        part->is_seen[side] |= cost->self != 0;
    }
}

static struct link *find_link(struct contrast *c, const struct call_cost *call)
{
    uint32_t *slot = map_slot(&c->by_ends, map_pair(call->caller, call->callee));
    if (slot && !*slot) {
        uint32_t *heads[] = {&c->parts[call->caller].first[CALLER], &c->parts[call->callee].first[CALLEE]};
        if (!array_add(&c->links,
                       (struct link){{call->caller, call->callee}, {*heads[CALLER], *heads[CALLEE]}}))
            return NULL;
        *slot = *heads[CALLER] = *heads[CALLEE] = (uint32_t)c->links.count;
    }
    return slot ? contrast_link(c, *slot) : NULL;
}

bool contrast_add_calls(struct contrast *c, size_t night, enum side side, double weight)
{
    const struct call_cost *calls;
    size_t count;
    if (!c->nights->read_calls(c->nights->context, night, &calls, &count) || !make_room(c))
        return false;
    for (const struct call_cost *call = calls; call < calls + count; call++) {
        if (call->caller == call->callee)
            continue;
        struct link *link = find_link(c, call);
        if (!link)
            return false;
        link->costs[side] += call->cost * weight;
        link->is_seen[side] = c->parts[call->caller].is_seen[side] = c->parts[call->callee].is_seen[side] =
            true;
        c->parts[call->callee].has_caller[side] = true;
    }
    return true;
}

/* The caller, not yet visited, whose calls grew most in that direction; or 0. */
static uint32_t main_caller(struct contrast *c, uint32_t item, double sign)
{
    uint32_t best = 0;
    double most = -INFINITY;
    c->parts[item].visit = c->visit;
    for (EACH_LINK(link, c, item, CALLEE)) {
        double growth = sign * (link->costs[NEW] - link->costs[BASE]);
        if (c->parts[link->ends[CALLER]].visit != c->visit && (!best || growth > most)) {
            best = link->ends[CALLER];
            most = growth;
        }
    }
    return best;
}

/* Nobody can mend a library's caller of a library's function, so it goes on to the program's own code. */
static uint32_t find_via(struct contrast *c, uint32_t item, double sign)
{
    c->visit++;
    uint32_t first = main_caller(c, item, sign), via = first;
    while (via && c->nights->items.items[via].owner != OWNER_PROGRAM)
        via = main_caller(c, via, sign);
    return via ? via : first;
}

/* A collector or a scheduler that the program does not call has bad nights of its own, so it needs a second
 * one. */
static void trace(struct contrast *c, struct change *change)
{
    uint32_t item = change->subject.extent <= EXTENT_SUBTREE ? change->subject.number : change->largest;
    const struct item *items = c->nights->items.items;
    change->via = find_via(c, item, change_sign(change));
    if (c->is_first_night && c->nights->rules.is_scaled && items[item].owner == OWNER_SYSTEM &&
        !(change->via && items[change->via].owner == OWNER_PROGRAM))
        change->verdict = VERDICT_UNCHANGED;
}

static void judge_item(struct contrast *c, struct change *change)
{
    struct part *part = &c->parts[change->subject.number];
    double whole = change->test.after.cost - change->test.before.cost, seen = part_growth(part);
    double offset = seen * whole > 0 ? 1 - part->spare / seen : 0;
    change->moved = offset * whole;
    change->growth = whole - change->moved;
    bool is_moved = offset >= WHOLLY_MOVED || (offset > 0 && fabs(change->growth) < change->test.least) ||
                    (offset > 0.5 && !change_holds_at(change, change->growth));
    change->verdict = is_moved ? VERDICT_MOVED : verdict_of(whole);
    part->is_explained = !is_moved;
}

bool contrast_explain(struct contrast *c, struct change *changes, size_t count)
{
    for (size_t i = 0; i < c->count; i++)
        c->parts[i].spare = part_growth(&c->parts[i]);
    for (size_t i = 0; i < count; i++)
        if (changes[i].subject.extent == EXTENT_ITEM)
            c->parts[changes[i].subject.number].change = (uint32_t)i + 1;
    if (!c->is_gradual && !offset_moves(c))
        return false;
    for (size_t i = 0; i < count; i++)
        if (changes[i].subject.extent == EXTENT_ITEM)
            judge_item(c, &changes[i]);
    if (!place_spread(c, changes, count))
        return false;
    for (struct change *change = changes; change < changes + count; change++)
        if (change->verdict != VERDICT_UNCHANGED && change->subject.extent != EXTENT_RUN)
            trace(c, change);
    return true;
}
