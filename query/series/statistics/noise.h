/* How far a cost can move by chance.
 *
 * A cost m has the variance q m + v m². The first part is sampling error, where q, the quantum, is what one
 * sample adds; it is known. The second is whatever else moves a function from night to night. Its v is not
 * known: functions differ in it, and each has only a few nights to show it. */
#ifndef QUERY_SERIES_STATISTICS_NOISE_H
#define QUERY_SERIES_STATISTICS_NOISE_H

#include "query/series/statistics/nights.h"
#include "schema/support/quantile.h"

/* A mean over some nights. */
struct level {
    double cost;
    double quantum; /* of the mean, so the more nights the smaller */
    double nights;  /* how many independent ones it is worth */
    double unrest;  /* a further relative variance, which is known: of the machine's speed, for one */
};

/* How the nights of one level lie around it: the squares of the differences of their square roots. */
struct scatter {
    double cost, quantum, squares, freedom;
};

enum { MOST_SCATTERS = 4 };

/* What is known of a function's v. All zeros is a count without noise. */
struct noise {
    double usual; /* the v of a typical function of the series */
    struct scatter scatters[MOST_SCATTERS];
    size_t count;
    double alike; /* the chance that its v is just the usual one */
};

/* Whether a cost changed from one level to the other. */
struct test {
    struct level before, after;
    struct noise noise;
    double bar;   /* It did if chance would go as far less often than this... */
    double least; /* ...and the difference is at least this. */
};

/* A square root has the sampling variance q / 4, whatever the cost. */
double root_of(double cost, double quantum);

/* Does nothing if the noise is full, or if there is no freedom. */
void noise_add(struct noise *noise, struct scatter scatter);

/* The likeliest v. */
double noise_variance(const struct noise *noise);

/* What the noises of a series' items say of how alike they are. Zero it, add each, and then ask. */
struct diversity {
    double count, sum, squares, expected;
};

void diversity_add(struct diversity *diversity, const struct noise *noise);
double diversity_alike(const struct diversity *diversity);

/* The change in standard deviations, if v is `variance`. Swapping the levels changes only its sign. */
double deviate_between(struct level from, struct level to, double variance);

/* A machine's load shifts the parts of a program against each other for weeks, which no scatter may have
 * shown yet. More nights do not average that away, and neither do more functions. */
static inline double lasting_variance(const struct rules *rules)
{
    return rules->is_scaled && !rules->of_cases ? 0.03 * 0.03 : 0;
}

/* Sets the bar for one of so many tests of items, or of groups of them. It is `hindsight` if its nights were
 * picked from many stretches. */
void test_set_bar(struct test *test, const struct rules *rules, size_t tests, bool is_group,
                  bool is_hindsight);

/* Lowers the bar, and returns true, if the number of calls changed by enough to account for the cost's
 * change. */
bool test_weigh_calls(struct test *test, double before, double after);

/* 1 or -1 if it changed, else 0. */
int test_direction(const struct test *test);

/* The smallest growth that would pass the test, whose `after.cost` is ignored. At most `most`. */
double test_reach(struct test test, double most);

/* The same for a typical function with 1% of the run, as a share of the run. The costs are ignored. */
double share_in_reach(struct test test, double whole);

#endif
