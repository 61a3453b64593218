/* The call paths of the trees in diff_trees, in the form of functions. A path's id is a hash of its parent's
 * and of its function's leader, so paths match even where the runs' own nodes differ: after a filter, or when
 * a name has drifted. They are too many for a table, so diff_costs gets only those that can be shown. */
#ifndef QUERY_SERIES_PATHS_H
#define QUERY_SERIES_PATHS_H

#include "query/functions/packed_tree.h"
#include "query/series/load.h"

struct path_run {
    struct packed_tree tree;
    struct value is_new, per_work;
    uint32_t *items; /* by node */
};

/* All zeros is none. It must not move. */
struct paths {
    struct loader *loader;
    struct nights nights; /* Only a path with a self cost has a cost here. */
    ARRAY(struct path_run) runs;
    ARRAY(int64_t) ids; /* by item */
    ARRAY(struct call_cost) calls;
};

/* The loader has the functions of the same runs. A failure here is in its `err`. */
bool paths_read(struct paths *paths, struct loader *loader);

/* Adds each path's total in a run, times the weight, to `sums`, which is by item. */
bool paths_add_totals(const struct paths *paths, size_t run, double weight, double *sums);

/* Adds the paths that are marked to diff_costs, with their ancestors, which it marks too. */
bool paths_write(const struct paths *paths, bool *is_marked);

void paths_free(struct paths *paths);

#endif
