#include "query/regress/statistics/speed.h"

#include "schema/support/array.h"

#include <math.h>

/* No function has more than this share of the vote, or one dominant function's regression would pass for a
 * slow machine. One below the least share says too little to be worth sorting. */
#define LARGEST_VOTE 0.05
#define LEAST_VOTE 0.001

/* While the factor is refined, functions are taken to have at least the one relative variance beyond
 * sampling, and to disagree with it past the other. */
#define NOMINAL_VARIANCE (0.03 * 0.03)
#define WIDEST_VARIANCE (0.15 * 0.15)

enum { REFINEMENTS = 3, LEAST_WITNESSES = 8, MOST_WITNESSES = 32 };

struct pair {
    struct observation usual, run;
    size_t width;
};

struct vote {
    double value, weight;
};

static int compare_votes(const void *left, const void *right)
{
    return COMPARE(((const struct vote *)left)->value, ((const struct vote *)right)->value);
}

/* A tie goes to the ratio that is nearer to 1. */
static double weighted_median(struct vote *votes, size_t count)
{
    double half = 0, below = 0;
    qsort(votes, count, sizeof *votes, compare_votes);
    for (size_t i = 0; i < count; i++)
        half += votes[i].weight / 2;
    size_t i = 0;
    for (; i + 1 < count && (below += votes[i].weight) < half * (1 + 1e-9); i++)
        if (below > half * (1 - 1e-9) && votes[i].value * votes[i + 1].value >= 1)
            break;
    return votes[i].value;
}

static double first_guess(const struct pair *p, struct vote *votes)
{
    double total = p->usual.costs[WHOLE_RUN], overall = p->run.costs[WHOLE_RUN] / total;
    /* A third of a sample moves the median of a small count to its mean. */
    double offset = p->run.quantum / 3;
    size_t count = 0;
    for (size_t i = 1; i < p->width; i++) {
        double usual = p->usual.costs[i], cost = p->run.costs[i];
        /* A function that is gone says nothing of the machine, unless chance explains its absence. */
        if (usual >= LEAST_VOTE * total && (cost > 0 || (cost == 0 && usual * overall < 9 * offset)))
            votes[count++] = (struct vote){(cost + offset) / (usual + offset / overall),
                                           fmin(usual, LARGEST_VOTE * total)};
    }
    return count ? weighted_median(votes, count) : overall;
}

/* The ratio of the sums over the functions that agree with the factor, each weighted by its precision. */
static void refine(const struct pair *p, struct speed *speed)
{
    double usual_sum = 0, run_sum = 0, quantum = p->run.quantum + p->usual.quantum * speed->factor;
    double variance = fmin(NOMINAL_VARIANCE + speed->spread, WIDEST_VARIANCE);
    for (size_t i = 1; i < p->width; i++) {
        double expected = p->usual.costs[i] * speed->factor, cost = p->run.costs[i];
        double middle = (expected + cost) / 2, distance = cost - expected;
        if (expected < 0 || middle <= 0 ||
            distance * distance > 9 * middle * (quantum + variance * expected) + quantum * quantum)
            continue;
        double weight = 1 / (quantum + variance * expected);
        usual_sum += weight * expected;
        run_sum += weight * cost;
    }
    if (usual_sum > 0 && run_sum > 0) {
        speed->factor *= run_sum / usual_sum;
        speed->variance = 1 / usual_sum;
    }
}

/* Gives the columns of the largest functions that both sides have, as weights. */
static size_t find_witnesses(const struct pair *p, double factor, struct vote *out)
{
    size_t count = 0;
    double least = fmax(LEAST_VOTE * p->run.costs[WHOLE_RUN], 5 * p->run.quantum);
    for (size_t i = 1; i < p->width; i++) {
        double expected = p->usual.costs[i] * factor, middle = (expected + p->run.costs[i]) / 2;
        if (middle >= least && expected > 0 && p->run.costs[i] > 0)
            out[count++] = (struct vote){-middle, (double)i};
    }
    qsort(out, count, sizeof *out, compare_votes);
    return count < MOST_WITNESSES ? count : MOST_WITNESSES;
}

/* The variance at which two thirds of the witnesses lie within one standard deviation. Sampling is given a
 * standard error's benefit of the doubt. */
static double spread_of(const struct pair *p, double factor, const struct vote *witnesses, size_t count)
{
    double excess[MOST_WITNESSES], quantum = p->run.quantum + p->usual.quantum * factor;
    if (count < LEAST_WITNESSES)
        return 0;
    for (size_t i = 0; i < count; i++) {
        size_t column = (size_t)witnesses[i].weight;
        double middle = -witnesses[i].value,
               distance = p->run.costs[column] - p->usual.costs[column] * factor;
        excess[i] = (distance * distance / middle - quantum * (1 + 2 / sqrt((double)count))) / middle;
    }
    return fmax(0, quantile(excess, count, 2.0 / 3));
}

bool speed_between(struct observation usual, struct observation run, size_t width, const struct rules *rules,
                   struct speed *out)
{
    struct pair p = {usual, run, width};
    *out = (struct speed){.factor = 1};
    if (rules->is_exact || usual.costs[WHOLE_RUN] <= 0 || run.costs[WHOLE_RUN] <= 0)
        return true;
    struct vote *votes = malloc(width * sizeof *votes);
    if (!votes)
        return false;
    out->factor = first_guess(&p, votes);
    size_t witnesses = find_witnesses(&p, out->factor, votes);
    for (int i = 0; i < REFINEMENTS; i++) {
        refine(&p, out);
        out->spread = spread_of(&p, out->factor, votes, witnesses);
    }
    if (!rules->is_scaled)
        *out = (struct speed){.factor = 1, .spread = out->spread};
    free(votes);
    return true;
}
