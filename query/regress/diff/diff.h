/* A comparison of two sides while it is being made. */
#ifndef QUERY_REGRESS_DIFF_DIFF_H
#define QUERY_REGRESS_DIFF_DIFF_H

#include "query/regress/common.h"
#include "schema/support/map.h"

struct diff_run {
    int64_t id;
    enum side side;
    struct value per_iteration; /* what its costs are multiplied by */
    double whole, period;
};

struct diff_item {
    int64_t id, function_id;
    double delta; /* of its self cost, as measured */
};

struct diff {
    struct query *q;
    const struct diff_request *request;
    const char *by, *metric, *unit, *doubt, *filter_text;
    struct rules rules;
    bool has_shortlist, with_files, is_per_iteration, has_some_iterations, is_exact;
    size_t counts[SIDES];
    struct value totals[SIDES], kept[SIDES]; /* means: what percentages are of, and what the filters leave */
    double hits[SIDES];
    ARRAY(struct diff_run) runs;   /* the base's, then the new side's */
    ARRAY(struct diff_item) items; /* by column */
    struct map columns;            /* from an item's id */
    struct comparison comparison;
};

/* Opens a scope for one of the runs. */
bool diff_open_run(const struct diff *diff, const struct diff_run *run, struct scope *scope,
                   struct error *err);

/* From the table diff_costs, fills `comparison` and the table diff_verdicts. */
bool diff_judge(struct diff *diff, struct error *err);

/* Gives the report its opening sentence, facts and notes. Its rows must be there. */
void diff_describe(const struct diff *diff, struct table *table);

#endif
