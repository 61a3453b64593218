/* Growth that is spread over a subtree, a file, a module or the run. Every caller of a function that
 * regressed has grown too, so a group is a finding only for what no finding within it explains, and only at
 * the deepest place. */
#include "query/series/statistics/contrast.h"

#include <math.h>

/* A group explains another's growth if it has this much of it. */
#define ENOUGH 0.8

/* A group with this much of the run says no more than the run does. */
#define NEARLY_ALL 0.9

struct standing_group {
    double growth; /* what is left to it, in its own direction; 0 if it is out */
    double size;
    size_t members;
};

/* Lists the group's items in the queue. Those of a subtree are all that its root can reach, which in a call
 * graph is too many. That only ever takes from what is left to it. */
static size_t list_members(struct contrast *c, struct subject group)
{
    const struct item *items = c->nights->items.items;
    size_t count = 0;
    c->visit++;
    if (group.extent == EXTENT_SUBTREE) {
        contrast_enqueue(c, group.number, &count);
        for (size_t i = 0; i < count; i++)
            for (EACH_LINK(link, c, c->queue[i], CALLER))
                contrast_enqueue(c, link->ends[CALLEE], &count);
    }
    for (uint32_t i = 1; group.extent != EXTENT_SUBTREE && i < c->count; i++)
        if (group.extent == EXTENT_RUN ||
            (group.extent == EXTENT_FILE ? items[i].file : items[i].module) == group.number)
            contrast_enqueue(c, i, &count);
    return count;
}

/* Of the functions that share a subtree's column, the one that calls no other. */
static uint32_t deepest_twin(struct contrast *c, uint32_t item)
{
    const uint32_t *places = c->grid->places[EXTENT_SUBTREE];
    c->visit++;
    for (uint32_t below = item; below;) {
        c->parts[item = below].visit = c->visit;
        below = 0;
        for (EACH_LINK(link, c, item, CALLER)) {
            uint32_t callee = link->ends[CALLEE];
            if (callee < c->grid->known_items && places[callee] == places[item] &&
                c->parts[callee].visit != c->visit)
                below = callee;
        }
    }
    return item;
}

/* A subtree that is called from elsewhere has grown too. So what is left must also be there in its items' own
 * costs. */
static struct standing_group weigh(struct contrast *c, struct change *change)
{
    const struct rules *rules = &c->nights->rules;
    double sign = change_sign(change), whole = sign * (change->test.after.cost - change->test.before.cost);
    double explained = 0, unexplained = 0, largest = 0;
    size_t members = list_members(c, change->subject);
    for (size_t i = 0; i < members; i++) {
        const struct part *part = &c->parts[c->queue[i]];
        double growth = sign * part->spare;
        explained += part->is_explained ? fmax(0, growth) : 0;
        unexplained += part->is_explained ? 0 : growth;
        change->largest = !part->is_explained && growth > largest ? c->queue[i] : change->largest;
        largest = part->is_explained ? largest : fmax(largest, growth);
    }
    struct standing_group group = {fmin(whole - explained, unexplained),
                                   fabs(change->test.before.cost) + fabs(change->test.after.cost), members};
    if (change->subject.extent == EXTENT_RUN && rules->is_scaled) /* Its items are at another speed. */
        return (struct standing_group){explained < whole / 2 ? whole : 0, INFINITY};
    /* In noisy costs, one function with most of it will soon be proven by itself, and must not alarm
     * twice. */
    bool is_out = (!rules->is_exact && largest > group.growth / 2) ||
                  !change_holds_at(change, sign * group.growth) ||
                  (change->subject.extent != EXTENT_RUN &&
                   group.size > NEARLY_ALL * (fabs(c->wholes[BASE].cost) + fabs(c->wholes[NEW].cost)));
    group.growth = is_out ? 0 : group.growth;
    return group;
}

static bool is_deeper(const struct standing_group *a, const struct standing_group *b)
{
    return fabs(a->size - b->size) > 1e-9 * a->size ? a->size < b->size : a->members < b->members;
}

/* The index of the next group to be a finding, or `count`. */
static size_t choose(const struct change *changes, const struct standing_group *groups, size_t count)
{
    size_t top = count;
    for (size_t i = 0; i < count; i++)
        if (groups[i].growth > 0 &&
            (top == count || changes[i].rank < changes[top].rank ||
             (changes[i].rank == changes[top].rank && groups[i].growth > groups[top].growth)))
            top = i;
    size_t best = top;
    for (size_t i = 0; top < count && i < count; i++)
        if (groups[i].growth >= ENOUGH * groups[top].growth && changes[i].rank == changes[top].rank &&
            change_sign(&changes[i]) == change_sign(&changes[top]) && is_deeper(&groups[i], &groups[best]))
            best = i;
    return best;
}

bool place_spread(struct contrast *c, struct change *changes, size_t count)
{
    struct standing_group *groups = calloc(count + 1, sizeof *groups);
    if (!groups)
        return false;
    for (size_t i = 0; i < count; i++) {
        struct subject *subject = &changes[i].subject;
        subject->number =
            subject->extent == EXTENT_SUBTREE ? deepest_twin(c, subject->number) : subject->number;
        if (subject->extent != EXTENT_ITEM)
            groups[i] = weigh(c, &changes[i]);
    }
    for (size_t best; (best = choose(changes, groups, count)) < count;) {
        double sign = change_sign(&changes[best]);
        changes[best].verdict = verdict_of(sign);
        changes[best].growth = sign * groups[best].growth;
        groups[best].growth = 0;
        for (size_t i = list_members(c, changes[best].subject); i-- > 0;)
            c->parts[c->queue[i]].is_explained = true;
        for (size_t i = 0; i < count; i++)
            if (groups[i].growth > 0)
                groups[i] = weigh(c, &changes[i]);
    }
    free(groups);
    return true;
}
