#include "query/series/statistics/noise.h"

#include <math.h>

/* Anscombe's offset, in samples, which steadies the variance of the square roots of small counts. */
#define ANSCOMBE 0.375

/* Before its own nights are seen, a function's relative deviation is taken to be log-normal around the usual
 * one, with this deviation of the logarithm: one function in twenty-five is twice as noisy or more. */
#define DIVERSITY 0.4

/* The deviations that are weighed, in steps of half of DIVERSITY from the usual one. Those above reach
 * further, since they are what a rare event is put down to. */
enum { STEPS_BELOW = 6, STEPS_ABOVE = 14 };

/* The cases of one harness are often as noisy as each other, and many of them can show that they are. */
#define MOST_ALIKE 0.985
enum { LEAST_TO_COMPARE = 10, LEAST_FREEDOM = 4 };

/* The chance of a false alarm on one night of a series is shared out among the kinds of test. */
#define CHANCE_OF_ONE_NIGHT 0.0017
#define CHANCE_IN_HINDSIGHT 0.0006
#define SHARE_OF_GROUPS 0.25
enum { FEWEST_TESTS = 30 };

/* A change in calls is exact, and few functions have one. So a cost that follows it is not one test among
 * many, and needs no more than this. */
#define CHANCE_WITH_CALLS 0.002

double root_of(double cost, double quantum)
{
    /* Memory that was freed makes a cost negative. */
    return copysign(sqrt(fabs(cost) + ANSCOMBE * quantum), cost + 0.0);
}

void noise_add(struct noise *noise, struct scatter scatter)
{
    if (noise->count < MOST_SCATTERS && scatter.freedom > 0)
        noise->scatters[noise->count++] = scatter;
}

/* The v that the scatter shows, once sampling is allowed `doubt` standard errors more than its due. Levels
 * with few samples say little of v, and weigh little. */
static double own_variance(const struct noise *noise, double doubt, double *freedom)
{
    double sum = 0, weights = 0;
    *freedom = 0;
    for (const struct scatter *s = noise->scatters; s < noise->scatters + noise->count; s++) {
        double cost = fabs(s->cost), spread = 4 * s->squares / s->freedom;
        if (cost == 0)
            continue;
        double telling = s->quantum > 0 ? cost / fmax(spread, s->quantum) : 1,
               weight = s->freedom * telling * telling;
        sum += weight * (spread - s->quantum * (1 + doubt * sqrt(2 / s->freedom))) / cost;
        weights += weight;
        *freedom += s->freedom;
    }
    return weights > 0 ? fmax(0, sum / weights) : 0;
}

double noise_variance(const struct noise *noise)
{
    double freedom, own = own_variance(noise, 1, &freedom);
    return fmax(own, noise->usual);
}

void diversity_add(struct diversity *d, const struct noise *noise)
{
    double freedom, own = own_variance(noise, 0, &freedom);
    if (freedom < LEAST_FREEDOM)
        return;
    /* The logarithm of an estimated variance has about this bias and this variance. */
    double logarithm = log(fmax(own, noise->usual / 100)) + 1 / freedom;
    *d = (struct diversity){d->count + 1, d->sum + logarithm, d->squares + logarithm * logarithm,
                            d->expected + 2 / freedom + 2 / (freedom * freedom)};
}

double diversity_alike(const struct diversity *d)
{
    if (d->count < LEAST_TO_COMPARE)
        return 0;
    double expected = d->expected / d->count,
           seen = (d->squares - d->sum * d->sum / d->count) / (d->count - 1);
    double excess = fmax(0, seen - expected + expected / sqrt(d->count)) / (2 * DIVERSITY * DIVERSITY);
    return fmax(0, fmin(MOST_ALIKE, 1 - excess * excess));
}

/* The scale on which a variance of Q m + V m² is 1 everywhere: a square root where samples are few, and a
 * logarithm where they are many. */
static double steadied(double cost, double offset, double quantum, double variance)
{
    double size = fabs(cost) + offset;
    return copysign(variance > 0 ? 2 * asinh(sqrt(size * variance / quantum)) / sqrt(variance)
                                 : 2 * sqrt(size / quantum),
                    cost + 0.0);
}

double deviate_between(struct level from, struct level to, double variance)
{
    double offset = ANSCOMBE * fmax(from.quantum, to.quantum);
    double quantum = fmax(from.quantum + to.quantum, 1e-24 * fmax(fabs(from.cost), fabs(to.cost)));
    variance = variance * (1 / from.nights + 1 / to.nights) + from.unrest + to.unrest;
    return from.cost == to.cost ? 0
                                : steadied(to.cost, offset, quantum, variance) -
                                      steadied(from.cost, offset, quantum, variance);
}

static double log_likelihood(const struct noise *noise, double variance)
{
    double sum = 0;
    for (const struct scatter *s = noise->scatters; s < noise->scatters + noise->count; s++) {
        double expected = (s->quantum + variance * fabs(s->cost)) / 4;
        sum -= expected > 0 ? (s->freedom * log(expected) + s->squares / expected) / 2 : 0;
    }
    return sum;
}

static double upper_tail(double deviate)
{
    return erfc(fabs(deviate) / sqrt(2)) / 2;
}

/* How often chance would move a cost as far in that direction.
 * That is the tail, averaged over the values of v by how well they fit the function's own nights. Student's t
 * does the same where all the variance is unknown; this keeps the power of a normal test where most of it is
 * sampling. */
static double chance_between(struct level from, struct level to, const struct noise *noise)
{
    /* A function that is plainly noisier than the usual one, such as a lock, is of another kind. */
    double freedom, own = own_variance(noise, 2, &freedom);
    /* The usual v is a mean over functions, and so lies above their median. */
    double centre = fmax(noise->usual * exp(-2 * DIVERSITY * DIVERSITY), own / 2),
           fits[STEPS_BELOW + STEPS_ABOVE + 1], best = -INFINITY;
    if (centre == 0)
        return upper_tail(deviate_between(from, to, 0));
    for (int i = 0; i < (int)COUNT_OF(fits); i++) {
        double distance = (i - STEPS_BELOW) / 2.0;
        fits[i] = log_likelihood(noise, centre * exp(2 * DIVERSITY * distance)) - distance * distance / 2;
        best = fmax(best, fits[i]);
    }
    double sum = 0, weights = 0;
    for (int i = 0; i < (int)COUNT_OF(fits); i++) {
        double weight = exp(fits[i] - best);
        sum += weight * upper_tail(deviate_between(from, to, centre * exp(DIVERSITY * (i - STEPS_BELOW))));
        weights += weight;
    }
    if (noise->alike > 0) {
        /* The prior weights above add up to this root. */
        double weight = exp(log_likelihood(noise, noise->usual) - best) * sqrt(8 * M_PI) * noise->alike /
                        (1 - noise->alike);
        sum += weight * upper_tail(deviate_between(from, to, noise->usual));
        weights += weight;
    }
    return sum / weights;
}

void test_set_bar(struct test *test, const struct rules *rules, size_t tests, bool is_group,
                  bool is_hindsight)
{
    test->bar = (is_hindsight ? CHANCE_IN_HINDSIGHT : CHANCE_OF_ONE_NIGHT) *
                (is_group ? SHARE_OF_GROUPS : 1) / (double)(tests > FEWEST_TESTS ? tests : FEWEST_TESTS);
    test->after.unrest += is_hindsight || is_group ? lasting_variance(rules) : 0;
}

bool test_weigh_calls(struct test *test, double before, double after)
{
    double expected = before > 0 ? (after / before - 1) * test->before.cost : 0;
    double growth = test->after.cost - test->before.cost;
    if (expected * growth <= 0 || fabs(expected) < fmax(test->least, fabs(growth)) / 2)
        return false;
    test->bar = CHANCE_WITH_CALLS;
    return true;
}

int test_direction(const struct test *test)
{
    double growth = test->after.cost - test->before.cost;
    /* Most are settled by sampling error alone, which is much less work. */
    if (growth == 0 || fabs(growth) < test->least * (1 - 1e-12) ||
        upper_tail(deviate_between(test->before, test->after, 0)) > test->bar ||
        chance_between(test->before, test->after, &test->noise) > test->bar)
        return 0;
    return growth > 0 ? 1 : -1;
}

double test_reach(struct test test, double most)
{
    enum { HALVINGS = 24 };
    double low = test.least, high = most;
    test.after.cost = test.before.cost + low;
    if (low >= most || test_direction(&test))
        return fmin(low, most);
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        test.after.cost = test.before.cost + middle;
        *(test_direction(&test) ? &high : &low) = middle;
    }
    return high;
}

double share_in_reach(struct test test, double whole)
{
    whole = fabs(whole);
    test.before.cost = whole / 100;
    test.noise = (struct noise){test.noise.usual};
    return whole > 0 ? test_reach(test, whole) / whole : 1;
}
