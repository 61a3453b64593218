/* What flame graphs and call graphs share: the runs that they show, and the base that colours them. */
#ifndef QUERY_PICTURES_SIDES_H
#define QUERY_PICTURES_SIDES_H

#include "query/series/sides.h"

enum picture_side { SIDE_NEW, SIDE_BASE, PICTURE_SIDES };

struct picture_spec {
    struct scope_spec shown;
    struct run_set base; /* empty for none; it gets the same metric, unit and filters */
};

/* With a base, each side's costs are the means that `diff` compares. */
struct sides {
    bool has_base;
    struct table about; /* the title, headers, unit and facts; no rows */
    const char *metric;
    struct weighed_sides weighed; /* only with a base */
    bool is_open[PICTURE_SIDES];
    double whole[PICTURE_SIDES]; /* what shares are of */
    double kept[PICTURE_SIDES];  /* the cost that the filters leave */
    double scale; /* the factor between the sides that `diff` puts down to the machine's speed */
    double hit;   /* what one sample adds on the coarser side; 0 for exact counts, and with no base */
};

/* Opens a side's scope. The new side comes first, and either may be opened again. */
bool sides_open(struct sides *sides, struct query *q, const struct picture_spec *spec, enum picture_side side,
                const char *title, bool shows_paths, struct scope *out, struct error *err);

/* How strongly to colour a change: from -1 for a cost that vanished to 1 for a new one. What the machine's
 * speed or the sampling error explains is 0. flame.js has the same rule. */
double sides_heat(const struct sides *sides, const double cost[PICTURE_SIDES]);

#endif
