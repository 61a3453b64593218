/* A series as a table: a row for each night, and a column for all that is large enough to be judged. A column
 * is there if it ever is that large, so whatever is said of a night must not depend on the columns that are
 * small until then: tomorrow's table would say otherwise. */
#ifndef QUERY_SERIES_STATISTICS_GRID_H
#define QUERY_SERIES_STATISTICS_GRID_H

#include "query/series/statistics/nights.h"

/* Every item with this share of some night has a column, and only those help to tell the machine's speed. */
#define GRID_SHARE 0.0025

struct subject {
    enum extent extent;
    uint32_t number; /* of the item, file or module */
};

/* The functions of a chain of calls have the same total on every night, and share a column. */
struct grid_column {
    struct subject subject; /* the first of them */
    uint32_t twins;         /* how many there are */
};

struct grid {
    const struct nights *nights;
    ARRAY(struct grid_column) columns; /* the items first, and the run last */
    size_t items;                      /* how many of the columns are those */
    double *costs;                     /* by night, then column; NAN for a case that did not run */
    float *calls;                      /* by night, then item's column; NULL if there are none */
    uint32_t *places[EXTENTS];         /* by number: its column plus 1, or 0 */
    size_t known_items;                /* those that `places` has; reading calls adds more */
};

/* Without `with_groups` it has only items, and the run. Free it after a failure too. */
bool grid_make(const struct nights *nights, bool with_groups, struct grid *out);
void grid_free(struct grid *grid);

static inline double *grid_row(const struct grid *grid, size_t night)
{
    return grid->costs + night * grid->columns.count;
}

static inline size_t grid_run_column(const struct grid *grid)
{
    return grid->columns.count - 1;
}

#endif
