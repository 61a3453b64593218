/* What the callers say about a change: through which of them it came, and whether the cost only moved. */
#ifndef QUERY_REGRESS_STATISTICS_MOVES_H
#define QUERY_REGRESS_STATISTICS_MOVES_H

#include "query/regress/statistics/compare.h"
#include "schema/support/array.h"
#include "schema/support/map.h"

struct link {
    uint32_t ends[2];    /* the columns of the caller and the callee */
    double costs[SIDES]; /* as measured, with all that the callee calls; NAN if the profile has none */
    bool is_seen[SIDES];
};

/* The calls of both sides. All zeros is empty. */
struct links {
    ARRAY(struct link) all;
    struct map by_ends;
};

/* These are false if memory ran out. */
bool links_add(struct links *links, uint32_t caller, uint32_t callee, enum side side, double cost);

/* Sets `via` for each function with a verdict, and makes the verdict `moved` where the opposite changes of
 * its callers, its callees or a function that it replaced explain it. */
bool explain_changes(struct comparison *comparison, const struct links *links);

void links_free(struct links *links);

#endif
