/* How far a cost can move by chance. Costs are compared by their square roots, because the sampling error of
 * a square root does not depend on the cost. Nothing in this folder knows of SQL. */
#ifndef QUERY_REGRESS_STATISTICS_NOISE_H
#define QUERY_REGRESS_STATISTICS_NOISE_H

#include <stdbool.h>
#include <stddef.h>

/* The columns of a row of costs. THE_REST is what the functions' columns leave out, after a filter for one:
 * it gets no verdict, but it helps to tell the machine's speed. */
enum { WHOLE_RUN, THE_REST, FIRST_FUNCTION };

/* The self costs of one run, or their means over its repetitions. */
struct observation {
    double *costs;
    double quantum;   /* a cost's sampling variance, divided by the cost: one sample's worth; or 0 */
    bool is_accepted; /* It starts a new level for every function. */
};

struct rules {
    bool is_scaled;    /* The costs depend on the machine's speed. */
    bool is_exact;     /* They are counted, so equal work gives equal costs until runs show otherwise. */
    double min_change; /* as a fraction of the run */
};

/* A function's mean cost over some runs. */
struct level {
    double cost, quantum, runs;
};

/* What moves a cost between runs, beyond sampling. */
struct noise {
    double threshold; /* in standard deviations */
    double scale;     /* the relative variance of the estimate of the machine's speed */
    double common;    /* the relative variance of a typical function */
    double own;       /* the variance of this function's square root... */
    double freedom;   /* ...and the degrees of freedom behind it */
};

/* The normal deviate that is passed with this probability. */
double normal_deviate(double probability);

/* The threshold at which that many functions together rarely raise a false alarm. */
double noise_threshold(size_t functions, const struct rules *rules);

/* The least `common` variance that is believed on this much evidence. */
double noise_floor(const struct rules *rules, double freedom);

/* The scatter of one function's costs around its levels. All zeros is empty. */
struct scatter {
    double squares, sampling, freedom;
};

/* Adds single runs that share a level, and returns that level. With `forgives`, the one run that lies far
 * from the others, if there is one, counts in neither. */
struct level scatter_add(struct scatter *scatter, const struct level *runs, size_t count, bool forgives);

/* Sets `own` and `freedom`. */
void noise_take_scatter(struct noise *noise, const struct scatter *scatter);

/* The change from one level to the other, in units of the largest change that chance explains. */
double surprise(struct level from, struct level to, const struct noise *noise);

/* 1 or -1 if the change is beyond chance and at least `least`, else 0. */
int direction_of(struct level from, struct level to, const struct noise *noise, double least);

/* The smallest growth that would be beyond chance. The cost of `to` is ignored. */
double detectable_growth(struct level from, struct level to, const struct noise *noise);

/* Reorders the values. 0 if there are none. */
double quantile(double *values, size_t count, double fraction);

#endif
