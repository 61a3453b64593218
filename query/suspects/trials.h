/* The measurements of a bisection, and what they prove. */
#ifndef QUERY_SUSPECTS_TRIALS_H
#define QUERY_SUSPECTS_TRIALS_H

#include "query/suspects/evidence.h"

/* Those of one commit. Costs are at the machine's speed in the very first. */
struct trial {
    double sum, squares, quanta, count;
};

/* Set the first two, and leave the rest zero. */
struct trials {
    struct query *q; /* where the profiles are */
    const struct accused *accused;
    int64_t first_run;
    bool is_exact, of_results;
    bool is_rate;            /* Its costs are the reciprocals of results for which higher is better. */
    double scatter, freedom; /* of repetitions, relative to their cost */
};

/* Adds what the finding's subject costs in a run. */
bool trial_add(struct trials *trials, struct trial *trial, int64_t run, struct error *err);

static inline double trial_cost(const struct trial *trial)
{
    return trial->sum / trial->count;
}

/* A cost as it was measured, and in words. */
struct value trials_measured(const struct trials *trials, double cost);
struct figure trials_amount(const struct trials *trials, double cost);

static inline const char *trials_metric(const struct trials *t)
{
    return t->of_results ? t->accused->result.metric : t->accused->metric;
}

static inline const char *trials_unit(const struct trials *t)
{
    return t->of_results ? t->accused->result.unit : t->accused->unit;
}

/* Whether the two ends differ as the finding says, by more than chance. */
bool trials_differ(const struct trials *trials, const struct trial ends[static SIDES]);

/* The end that it is nearer to; `is_sure` if it is a thousand times as likely. */
enum side trial_side(const struct trials *trials, const struct trial ends[static SIDES],
                     const struct trial *trial, bool *is_sure);

#endif
