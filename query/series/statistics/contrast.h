/* What the calls say of the changes between two sides: through which caller each came, whether cost only
 * moved, and where growth lies that no single function shows. Swapping the sides only swaps the
 * directions. */
#ifndef QUERY_SERIES_STATISTICS_CONTRAST_H
#define QUERY_SERIES_STATISTICS_CONTRAST_H

#include "query/series/statistics/grid.h"
#include "query/series/statistics/noise.h"
#include "query/series/statistics/side.h"
#include "schema/support/map.h"

enum end { CALLER, CALLEE, ENDS };

enum verdict { VERDICT_UNCHANGED, VERDICT_REGRESSED, VERDICT_IMPROVED, VERDICT_MOVED };

/* Something that has passed its test. */
struct change {
    struct subject subject;
    struct test test;
    size_t rank; /* Of two groups that explain the same, the lower rank stays. */
    /* The answers: */
    enum verdict verdict; /* unchanged for a group that others explain */
    double growth;        /* what is left of the test's */
    double moved;         /* what was offset */
    uint32_t via;         /* the caller through which most of it came, or 0 */
    uint32_t largest;     /* of a group: the item that changed most */
};

/* An item. Its costs are means over each side's nights, all at one speed. */
struct part {
    double self[SIDES], total[SIDES];
    double spare;         /* its growth, less what has been offset */
    uint32_t first[ENDS]; /* 1 + the first link of which it is that end */
    uint32_t change;      /* 1 + its own */
    uint32_t visit;
    bool is_seen[SIDES], has_caller[SIDES];
    bool is_explained; /* Its growth is in some finding. */
};

struct link {
    uint32_t ends[ENDS], next[ENDS];
    double costs[SIDES]; /* NAN if the profile has none */
    bool is_seen[SIDES];
};

struct contrast {
    const struct grid *grid;
    const struct nights *nights;
    struct part *parts; /* by item */
    size_t count;       /* of those; reading calls can add items */
    ARRAY(struct link) links;
    struct map by_ends;
    struct level wholes[SIDES]; /* the run, and the noise that every cost of that side has */
    double usual;               /* as in struct noise */
    double least;
    bool is_gradual; /* The sides lie far apart, so that a rise and a fall are no sign of a move. */
    bool can_wait;   /* Further nights will be heard, so what may be an extraction is taken as one for now. */
    bool is_first_night; /* The new side is tonight alone. */
    uint32_t *queue;     /* room for every item */
    uint32_t visit;
};

/* Free it after a failure too. Then add the nights, and set `wholes`, `usual` and `least`. */
bool contrast_start(const struct grid *grid, struct contrast *out);
void contrast_add_costs(struct contrast *c, size_t index, enum side side, double weight);
bool contrast_add_calls(struct contrast *contrast, size_t night, enum side side, double weight);

/* Gives each change its answers. */
bool contrast_explain(struct contrast *contrast, struct change *changes, size_t count);
void contrast_free(struct contrast *contrast);

/* ---- Its parts ---- */

bool offset_moves(struct contrast *contrast);                                       /* moves.c */
bool place_spread(struct contrast *contrast, struct change *changes, size_t count); /* spread.c */

static inline double change_sign(const struct change *change)
{
    return change->test.after.cost > change->test.before.cost ? 1 : -1;
}

static inline enum verdict verdict_of(double sign)
{
    return sign > 0 ? VERDICT_REGRESSED : VERDICT_IMPROVED;
}

/* Whether it would have passed had it been only `growth`, from the side on which it costs more. */
static inline bool change_holds_at(const struct change *change, double growth)
{
    struct test test = change->test;
    double sign = change_sign(change);
    if (sign > 0)
        test.before.cost = test.after.cost - growth;
    else
        test.after.cost = test.before.cost + growth;
    return sign * test_direction(&test) > 0;
}

static inline double part_growth(const struct part *part)
{
    return part->self[NEW] - part->self[BASE];
}

static inline struct link *contrast_link(const struct contrast *contrast, uint32_t number)
{
    return number ? &contrast->links.items[number - 1] : NULL;
}

/* For `for (EACH_LINK(link, contrast, item, CALLER))`: the links of which the item is that end. */
#define EACH_LINK(link, contrast, item, end)                                                                 \
    const struct link *(link) = contrast_link(contrast, (contrast)->parts[item].first[end]);                 \
    (link);                                                                                                  \
    (link) = contrast_link(contrast, (link)->next[end])

/* Adds the item to `queue`, unless it has been added since `visit` was last raised. */
static inline void contrast_enqueue(struct contrast *contrast, uint32_t item, size_t *count)
{
    if (contrast->parts[item].visit != contrast->visit) {
        contrast->parts[item].visit = contrast->visit;
        contrast->queue[(*count)++] = item;
    }
}

#endif
