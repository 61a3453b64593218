/* Cost that only moved. It moves along a call, when a function is inlined or extracted; or from a function to
 * one that replaces it under the same caller. Any other rise and fall may be unrelated, and are left as they
 * are. */
#include "query/series/statistics/contrast.h"

#include <math.h>

/* A change that offsets another needs less proof than a verdict: so many standard deviations, and this share
 * of the least change. */
#define NOTABLE_DEVIATE 1.5
#define NOTABLE_SHARE 0.05

/* An extraction is ruled out once the caller is so many standard deviations above what it would have left. */
#define RULED_OUT_DEVIATE 2.5

/* Where the calls were there before and after, two changes are one move only if they are within this
 * ratio. */
#define OF_A_SIZE 2.0

/* The caller of what has no other. */
enum { TOP = 0 };

/* A caller that is on both sides, from which an item's change hangs. */
struct hook {
    uint32_t caller, item;
    double most;  /* by how much the call changed, in the item's direction */
    bool is_anew; /* The call is on one side only. */
};

struct pair {
    uint32_t items[2];
    bool is_along_a_call;
    double most;
};

struct search {
    struct contrast *c;
    ARRAY(struct hook) hooks;
    ARRAY(struct pair) pairs;
};

static bool is_notable(const struct contrast *c, const struct part *part)
{
    struct level levels[SIDES] = {c->wholes[BASE], c->wholes[NEW]};
    levels[BASE].cost = part->self[BASE];
    levels[NEW].cost = part->self[NEW];
    return part->change || (part->spare != 0 && fabs(part->spare) >= NOTABLE_SHARE * c->least &&
                            fabs(deviate_between(levels[BASE], levels[NEW], c->usual)) >= NOTABLE_DEVIATE);
}

static bool is_on_one_side(const struct part *part)
{
    return part->is_seen[BASE] != part->is_seen[NEW];
}

/* Goes up through the callers that came or went with the item. */
static bool add_hooks(struct search *s, uint32_t item)
{
    struct contrast *c = s->c;
    enum side rich = c->parts[item].spare > 0 ? NEW : BASE, poor = rich == NEW ? BASE : NEW;
    size_t count = 0;
    c->visit++;
    contrast_enqueue(c, item, &count);
    for (size_t i = 0; i < count; i++) {
        uint32_t callee = c->queue[i];
        if (!c->parts[callee].has_caller[rich] &&
            !array_add(&s->hooks, (struct hook){TOP, item, INFINITY, true}))
            return false;
        for (EACH_LINK(link, c, callee, CALLEE)) {
            double growth = link->costs[rich] - link->costs[poor];
            if (!link->is_seen[rich] || growth <= 0)
                continue;
            /* The calls are known from fewer nights than the costs, so they set no limit where none is
             * needed. */
            bool is_all = is_on_one_side(&c->parts[item]) && !link->next[CALLEE] &&
                          contrast_link(c, c->parts[callee].first[CALLEE]) == link;
            if (is_on_one_side(&c->parts[link->ends[CALLER]]))
                contrast_enqueue(c, link->ends[CALLER], &count);
            else if (!array_add(&s->hooks, (struct hook){link->ends[CALLER], item,
                                                         isnan(growth) || is_all ? INFINITY : growth,
                                                         !link->is_seen[poor]}))
                return false;
        }
    }
    return true;
}

static bool add_pair(struct search *s, uint32_t a, uint32_t b, bool is_along_a_call, double most)
{
    const struct part *parts = s->c->parts;
    most = fmin(most, fmin(fabs(parts[a].spare), fabs(parts[b].spare)));
    return parts[a].spare * parts[b].spare >= 0 || !(parts[a].change || parts[b].change) ||
           array_add(&s->pairs, (struct pair){{a < b ? a : b, a < b ? b : a}, is_along_a_call, most});
}

/* A new function is proven long before the fall of the caller that it was taken out of, which has more
 * noise. */
static bool may_be_extracted(const struct contrast *c, const struct part *caller, const struct part *callee)
{
    struct level expected = c->wholes[BASE], seen = c->wholes[NEW];
    expected.cost = caller->self[BASE] - callee->self[NEW];
    expected.quantum += seen.quantum;
    seen.cost = caller->self[NEW];
    return c->can_wait && callee->change && !callee->is_seen[BASE] && caller->spare < 0 &&
           expected.cost > 0 && deviate_between(expected, seen, c->usual) < RULED_OUT_DEVIATE;
}

static bool pair_with_caller(struct search *s, const struct hook *hook)
{
    struct part *caller = &s->c->parts[hook->caller], *callee = &s->c->parts[hook->item];
    if (hook->caller != TOP && may_be_extracted(s->c, caller, callee)) {
        caller->spare = fmin(0, caller->spare + callee->spare);
        callee->spare = 0;
    }
    bool may_be_unrelated =
        !hook->is_anew && callee->change && fabs(caller->spare) >= OF_A_SIZE * fabs(callee->spare);
    return hook->caller == TOP || may_be_unrelated || !is_notable(s->c, caller) ||
           add_pair(s, hook->caller, hook->item, true, hook->most);
}

static bool pair_siblings(struct search *s, const struct hook *first, const struct hook *end)
{
    const struct part *parts = s->c->parts;
    for (const struct hook *a = first; a < end; a++) {
        for (const struct hook *b = first; parts[a->item].change && b < end; b++) {
            const struct part *one = &parts[a->item], *other = &parts[b->item];
            int replaced = is_on_one_side(one) + is_on_one_side(other);
            double ratio = fabs(one->spare / other->spare);
            if ((replaced == 2 || (replaced == 1 && ratio < OF_A_SIZE && ratio > 1 / OF_A_SIZE)) &&
                !add_pair(s, a->item, b->item, false, INFINITY))
                return false;
        }
    }
    return true;
}

static int compare_hooks(const void *left, const void *right)
{
    return COMPARE(((const struct hook *)left)->caller, ((const struct hook *)right)->caller);
}

/* The surer moves come first, and then the larger. */
static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    int order = COMPARE(b->is_along_a_call, a->is_along_a_call);
    order = order ? order : COMPARE(b->most, a->most);
    order = order ? order : COMPARE(a->items[0], b->items[0]);
    return order ? order : COMPARE(a->items[1], b->items[1]);
}

static bool find_pairs(struct search *s)
{
    bool ok = true;
    for (uint32_t item = 1; ok && item < s->c->count; item++)
        ok = s->c->parts[item].spare == 0 || !is_notable(s->c, &s->c->parts[item]) || add_hooks(s, item);
    array_sort(&s->hooks, compare_hooks);
    for (size_t first = 0, end = 0; ok && first < s->hooks.count; first = end) {
        for (; ok && end < s->hooks.count && s->hooks.items[end].caller == s->hooks.items[first].caller;
             end++)
            ok = pair_with_caller(s, &s->hooks.items[end]);
        ok = ok && pair_siblings(s, s->hooks.items + first, s->hooks.items + end);
    }
    return ok;
}

bool offset_moves(struct contrast *c)
{
    struct search s = {c};
    bool ok = find_pairs(&s);
    array_sort(&s.pairs, compare_pairs);
    for (size_t i = 0; ok && i < s.pairs.count; i++) {
        struct part *a = &c->parts[s.pairs.items[i].items[0]], *b = &c->parts[s.pairs.items[i].items[1]];
        double taken = fmin(s.pairs.items[i].most, fmin(fabs(a->spare), fabs(b->spare)));
        a->spare -= copysign(taken, a->spare);
        b->spare -= copysign(taken, b->spare);
    }
    free(s.hooks.items);
    free(s.pairs.items);
    return ok;
}
