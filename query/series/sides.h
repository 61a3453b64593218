/* Two sets of runs as a series of two nights, for `diff` and for the pictures that have a base. Beside the
 * tables of start.sql it defines the view series_shares. */
#ifndef QUERY_SERIES_SIDES_H
#define QUERY_SERIES_SIDES_H

#include "query/series/series.h"
#include "query/series/statistics/side.h"

struct sides_request {
    struct run_set runs[SIDES]; /* the repetitions of each */
    const char *metric, *unit;  /* NULL for one that all the runs have, and for the finest */
    struct filters filters;
    double min_change;
};

/* Its texts live in the query's arena. */
struct weighed_sides {
    struct query *q;
    struct sides_request request; /* with the metric and the unit filled in */
    bool is_counted, is_sampled, is_per_iteration, has_some_iterations;
    bool has_true_paths;                     /* as in scope.h, of all the runs */
    struct value kept[SIDES], totals[SIDES]; /* means: what the filters leave, and what shares are of */
    /* After sides_compare: */
    double scale;      /* the new side's costs, divided by this, are at the base's speed */
    double quantum;    /* what one sample adds to a mean, on the coarser side; 0 for exact counts */
    double detectable; /* as in struct comparison */
    int64_t items;
};

bool sides_weigh(struct query *q, const struct sides_request *request, struct weighed_sides *out,
                 struct error *err);

enum comparing {
    COMPARE_NOTHING,   /* It only finds the speeds, and fills series_aliases. */
    COMPARE_FUNCTIONS, /* It also fills series_changes. */
    COMPARE_ITEMS,     /* The same for the items of the tables diff_costs and diff_calls. */
    COMPARE_PATHS, /* The same for the paths of diff_trees. It adds those in series_changes to diff_costs. */
    COMPARE_PATHS_BY_TOTAL, /* Here the paths that changed most are those whose totals did. */
};

/* Unless `limit` is ALL_ROWS, series_changes also gets so many of the items that changed most, with no
 * kind. */
bool sides_compare(struct weighed_sides *sides, enum comparing what, int64_t limit, struct error *err);

/* Opens a scope with the filters: of one run as it is, or of a side's mean. */
bool sides_open_run(const struct weighed_sides *sides, int64_t run, struct scope *out, struct error *err);
bool sides_open_mean(const struct weighed_sides *sides, enum side side, struct scope *out, struct error *err);

#endif
