/* Two sides, each of one run or of several repetitions, compared function by function. */
#ifndef QUERY_REGRESS_STATISTICS_COMPARE_H
#define QUERY_REGRESS_STATISTICS_COMPARE_H

#include "query/regress/statistics/noise.h"

enum verdict { VERDICT_UNCHANGED, VERDICT_REGRESSED, VERDICT_IMPROVED, VERDICT_MOVED };

enum side { BASE, NEW, SIDES };

/* One function. Both levels are at the base's speed. */
struct contrast {
    struct level levels[SIDES];
    struct noise noise;
    enum verdict verdict;
    size_t via; /* the column of the caller through which most of the change came, or 0 */
};

struct comparison {
    struct contrast *columns; /* the caller frees them */
    size_t width;
    double scale; /* the new side's costs, divided by this, are at the base's speed */
    double least; /* the smallest change that is reported */
    double
        detectable; /* the growth that would show in a function with 1% of the run, as a share of the run */
};

/* `runs` are the base's and then the new side's; each side has at least one. No verdict is yet `moved`: see
 * moves.h. False if memory ran out. */
bool compare_sides(const struct observation *runs, const size_t counts[SIDES], size_t width,
                   const struct rules *rules, struct comparison *out);

/* `detectable`, for the levels of the whole run. */
double detectable_share(struct level from, struct level to, struct noise noise, const struct rules *rules);

static inline enum verdict verdict_of(int direction)
{
    return direction > 0 ? VERDICT_REGRESSED : direction < 0 ? VERDICT_IMPROVED : VERDICT_UNCHANGED;
}

static inline double contrast_growth(const struct contrast *contrast)
{
    return contrast->levels[NEW].cost - contrast->levels[BASE].cost;
}

const char *verdict_name(enum verdict verdict);

#endif
