#include "query/regress/statistics/moves.h"

#include <math.h>

enum end { CALLER, CALLEE, ENDS };

/* A function with no caller hangs below this column. */
enum { TOP = WHOLE_RUN };

/* A change that offsets another needs less proof than a verdict: this part of the margin. */
#define NOTABLE 0.4

struct place {
    uint32_t first[ENDS]; /* 1 + the first link in which it is the caller, and the callee */
    bool is_seen[SIDES], has_caller[SIDES];
    size_t visit;
    double spare; /* how much of its change has not yet offset another's */
};

struct graph {
    struct comparison *comparison;
    const struct link *links;
    uint32_t (*next)[ENDS];
    struct place *places;
    uint32_t *queue;
    size_t queued, visit;
};

/* A change that looks for its opposite. */
struct claim {
    uint32_t column;
    double sign, size, offset;
    enum side rich, poor; /* where it costs more, and less */
};

bool links_add(struct links *links, uint32_t caller, uint32_t callee, enum side side, double cost)
{
    if (caller == callee)
        return true;
    uint32_t *slot = map_slot(&links->by_ends, map_pair(caller, callee));
    if (!slot || (!*slot && !array_add(&links->all, (struct link){{caller, callee}})))
        return false;
    *slot = *slot ? *slot : (uint32_t)links->all.count;
    links->all.items[*slot - 1].costs[side] += cost;
    links->all.items[*slot - 1].is_seen[side] = true;
    return true;
}

void links_free(struct links *links)
{
    free(links->all.items);
    map_free(&links->by_ends);
}

static double link_growth(const struct graph *g, const struct link *link)
{
    return link->costs[NEW] / g->comparison->scale - link->costs[BASE];
}

static void index_links(struct graph *g, size_t count)
{
    for (size_t i = 0; i < g->comparison->width; i++) {
        const struct contrast *c = &g->comparison->columns[i];
        g->places[i].is_seen[BASE] = c->levels[BASE].cost != 0;
        g->places[i].is_seen[NEW] = c->levels[NEW].cost != 0;
        g->places[i].spare = i < FIRST_FUNCTION ? 0 : fabs(contrast_growth(c));
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t end = 0; end < ENDS; end++) {
            struct place *place = &g->places[g->links[i].ends[end]];
            g->next[i][end] = place->first[end];
            place->first[end] = (uint32_t)i + 1;
            for (size_t side = 0; side < SIDES; side++) {
                place->is_seen[side] |= g->links[i].is_seen[side];
                place->has_caller[side] |= end == CALLEE && g->links[i].is_seen[side];
            }
        }
    }
}

static size_t find_via(const struct graph *g, const struct claim *claim)
{
    size_t via = 0;
    double most = -INFINITY;
    for (uint32_t at = g->places[claim->column].first[CALLEE]; at; at = g->next[at - 1][CALLEE]) {
        double growth = claim->sign * link_growth(g, &g->links[at - 1]);
        if (!via || growth > most) {
            via = g->links[at - 1].ends[CALLER];
            most = growth;
        }
    }
    return via;
}

static bool is_only_in(const struct graph *g, uint32_t column, enum side side)
{
    return g->places[column].is_seen[side] && !g->places[column].is_seen[side == BASE ? NEW : BASE];
}

/* Offsets the claim with up to `most` of another function's opposite change. NAN is no limit. */
static void take(struct graph *g, struct claim *claim, uint32_t other, double most)
{
    const struct contrast *c = &g->comparison->columns[other];
    if (claim->sign * contrast_growth(c) >= 0 ||
        fabs(surprise(c->levels[BASE], c->levels[NEW], &c->noise)) < NOTABLE)
        return;
    double taken = fmax(0, fmin(fmin(g->places[other].spare, most), claim->size - claim->offset));
    g->places[other].spare -= taken;
    claim->offset += taken;
}

/* Inlining and its reverse move cost along a call, whose own cost then changes to match. */
static void take_from_neighbours(struct graph *g, struct claim *claim)
{
    const struct place *place = &g->places[claim->column];
    for (uint32_t at = place->first[CALLER]; at; at = g->next[at - 1][CALLER])
        take(g, claim, g->links[at - 1].ends[CALLEE], -claim->sign * link_growth(g, &g->links[at - 1]));
    for (uint32_t at = place->first[CALLEE]; at; at = g->next[at - 1][CALLEE]) {
        const struct link *link = &g->links[at - 1];
        /* Along a call that was always there, two changes are one move only if they are of a size. */
        if (!link->is_seen[claim->poor] || g->places[link->ends[CALLER]].spare < 2 * claim->size)
            take(g, claim, link->ends[CALLER], claim->sign * link_growth(g, link));
    }
}

static void enqueue(struct graph *g, uint32_t column)
{
    if (g->places[column].visit != g->visit) {
        g->places[column].visit = g->visit;
        g->queue[g->queued++] = column;
    }
}

/* Queues the claimant's callers, and theirs for as long as they too are on its side only. */
static void climb(struct graph *g, const struct claim *claim)
{
    g->visit++;
    g->queued = 0;
    enqueue(g, claim->column);
    for (size_t i = 0; i < g->queued; i++) {
        uint32_t column = g->queue[i];
        if (i && (column == TOP || !is_only_in(g, column, claim->rich)))
            continue;
        if (!g->places[column].has_caller[claim->rich])
            enqueue(g, TOP);
        for (uint32_t at = g->places[column].first[CALLEE]; at; at = g->next[at - 1][CALLEE])
            if (g->links[at - 1].is_seen[claim->rich])
                enqueue(g, g->links[at - 1].ends[CALLER]);
    }
}

/* A rename replaces one function by another. Where either is on both sides, the two changes may be unrelated,
 * so they must be of a size; and where both are, they are taken to be. */
static void meet_sibling(struct graph *g, struct claim *claim, uint32_t other)
{
    bool is_replaced = is_only_in(g, other, claim->poor),
         replaces = is_only_in(g, claim->column, claim->rich);
    if (g->places[other].visit == g->visit)
        return;
    if ((is_replaced && replaces) ||
        ((is_replaced || replaces) && g->places[other].spare < 1.5 * claim->size &&
         g->places[other].spare > claim->size / 4))
        take(g, claim, other, NAN);
    if (is_replaced)
        enqueue(g, other);
}

static void take_from_siblings(struct graph *g, struct claim *claim)
{
    climb(g, claim);
    for (size_t i = 1; i < g->queued && claim->offset < claim->size; i++) {
        uint32_t column = g->queue[i];
        for (uint32_t root = FIRST_FUNCTION; column == TOP && root < g->comparison->width; root++)
            if (g->places[root].is_seen[claim->poor] && !g->places[root].has_caller[claim->poor])
                meet_sibling(g, claim, root);
        for (uint32_t at = g->places[column].first[CALLER]; at; at = g->next[at - 1][CALLER])
            if (g->links[at - 1].is_seen[claim->poor])
                meet_sibling(g, claim, g->links[at - 1].ends[CALLEE]);
    }
}

static void explain(struct graph *g, uint32_t column)
{
    struct contrast *c = &g->comparison->columns[column];
    bool grew = c->verdict == VERDICT_REGRESSED;
    struct claim claim = {column, grew ? 1 : -1,     fabs(contrast_growth(c)),
                          0,      grew ? NEW : BASE, grew ? BASE : NEW};
    c->via = find_via(g, &claim);
    take_from_neighbours(g, &claim);
    take_from_siblings(g, &claim);
    struct level levels[SIDES] = {c->levels[BASE], c->levels[NEW]};
    levels[claim.poor].cost += claim.offset;
    if (claim.offset > claim.size / 2 &&
        !direction_of(levels[BASE], levels[NEW], &c->noise, g->comparison->least))
        c->verdict = VERDICT_MOVED;
}

bool explain_changes(struct comparison *comparison, const struct links *links)
{
    struct graph g = {comparison, links->all.items, calloc(links->all.count + 1, sizeof *g.next),
                      calloc(comparison->width, sizeof *g.places),
                      calloc(comparison->width, sizeof *g.queue)};
    bool ok = g.next && g.places && g.queue;
    if (ok)
        index_links(&g, links->all.count);
    for (uint32_t i = FIRST_FUNCTION; ok && i < comparison->width; i++)
        if (comparison->columns[i].verdict != VERDICT_UNCHANGED)
            explain(&g, i);
    free(g.next);
    free(g.places);
    free(g.queue);
    return ok;
}
