/* A function's whole history at once. It shows which steps lasted, and changes that no single night shows. */
#ifndef QUERY_REGRESS_STATISTICS_HINDSIGHT_H
#define QUERY_REGRESS_STATISTICS_HINDSIGHT_H

#include "query/regress/statistics/replay.h"

enum shape { SHAPE_STEP, SHAPE_CREEP, SHAPE_OUTLIER };

struct change {
    size_t column;
    size_t night, until; /* the first night off the old level, and the first on the new one */
    enum shape shape;
    double base, new; /* as measured */
    double size;      /* at one speed, as a fraction of the run */
};

struct changes {
    ARRAY(struct change) all;
};

/* Adds one column's changes, in no order. False if memory ran out. */
bool find_changes(const struct replay *replay, size_t column, struct changes *out);

#endif
