/* What the statistics are given: a series of nights, already selected, grouped and weighed. Nothing in this
 * folder knows of SQL, and a function here fails only when memory runs out, or when `read_calls` does. */
#ifndef QUERY_SERIES_STATISTICS_NIGHTS_H
#define QUERY_SERIES_STATISTICS_NIGHTS_H

#include "schema/support/array.h"

#include <stdint.h>

/* fmax and fmin are calls, for the sake of NaN. These are for the loops over every cost. */
static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

struct rules {
    bool is_scaled;      /* The costs depend on the machine's speed. */
    bool is_exact;       /* They are counted, so equal work gives equal costs until runs show otherwise. */
    bool of_cases;       /* The items are benchmark cases, which are no parts of a whole. */
    double min_change;   /* as a fraction of the run, or of the case */
    double max_slowdown; /* as a fraction; negative for no limit */
    size_t window;       /* how many nights make a baseline */
};

/* What is judged. */
enum extent { EXTENT_ITEM, EXTENT_SUBTREE, EXTENT_FILE, EXTENT_MODULE, EXTENT_RUN, EXTENTS };

/* Whose code a function is. The system is a language's runtime, and the kernel. */
enum owner { OWNER_PROGRAM, OWNER_LIBRARY, OWNER_SYSTEM };

/* A function or a case. Items, files and modules are numbered from 1, and 0 is none. */
struct item {
    uint32_t file, module;
    enum owner owner;
};

/* An item's share of a night. A night of several runs has several for one item, which add up. */
struct cost {
    uint32_t item;
    float calls;  /* 0 if unknown */
    double self;  /* for a case, such that more is worse */
    double total; /* with its callees */
};

/* One run, or the mean of its repetitions. */
struct night {
    size_t first, end; /* its costs */
    size_t runs;
    double whole;    /* the cost before any filter */
    double kept;     /* and after */
    double basis;    /* what shares are of: one of those two */
    double period;   /* what one sample adds to a cost; 0 unless the metric is sampled */
    uint64_t commit; /* a hash; 0 if unknown */
    bool is_accepted;
    size_t
        gaps; /* how many stretches of nights before it were not pulled; anything may have changed in one */
};

struct call_cost {
    uint32_t caller, callee;
    double cost; /* with all that the callee calls; NAN if the profile does not say */
};

struct nights {
    struct rules rules;
    ARRAY(struct night) all; /* oldest first; at least one */
    ARRAY(struct cost) costs;
    ARRAY(struct item) items;
    size_t files, modules; /* how many there are */
    bool has_calls;        /* Some cost has a number of calls. */
    /* Calls are many and seldom needed, so they are read on demand. They last as long as the series. */
    bool (*read_calls)(void *context, size_t night, const struct call_cost **out, size_t *count);
    void *context;
};

/* The smallest change of a night's costs that is reported. In a time a filter does not make it smaller, since
 * the noise of what is left stays the same. */
static inline double night_least(const struct rules *rules, const struct night *night)
{
    double size = rules->is_scaled ? night->basis : night->kept;
    return rules->min_change * (size < 0 ? -size : size);
}

/* How many times that a group must change by. Among noisy costs groups are many and overlap, and a program's
 * small parts come and go all the time: at the least change, some group would always have a finding. */
static inline double least_of_groups(const struct rules *rules, enum extent extent)
{
    return extent == EXTENT_ITEM || extent == EXTENT_RUN || rules->is_exact ? 1 : 2;
}

#endif
