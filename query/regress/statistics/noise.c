#include "query/regress/statistics/noise.h"

#include "schema/support/array.h"

#include <math.h>

/* The chance of any false alarm in one comparison, if the noise is as modelled. Real noise has longer tails,
 * so this is a fifth of the 1% that is promised. */
#define FALSE_ALARM_RATE 0.002

/* Anscombe's offset, in samples, which steadies the variance of the square roots of small counts. */
#define ANSCOMBE 0.375

/* A function's own spread never stands alone: the common one is a floor, worth about this many runs. */
#define PRIOR_FREEDOM 4

double normal_deviate(double probability)
{
    /* Abramowitz and Stegun, 26.2.23. */
    double t = sqrt(-2 * log(probability));
    return t -
           (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
}

double noise_threshold(size_t functions, const struct rules *rules)
{
    /* However many functions there are, only so many can be large enough to matter. */
    double tested = fmin((double)functions, 1 / fmax(rules->min_change, 1e-9));
    return normal_deviate(FALSE_ALARM_RATE / fmax(tested, 10));
}

double noise_floor(const struct rules *rules, double freedom)
{
    return rules->is_exact ? 0 : fmax(0.01 * 0.01, 0.03 * 0.03 / (1 + freedom));
}

/* Memory that was freed makes a cost negative. */
static double root(double cost, double quantum)
{
    return copysign(sqrt(fabs(cost) + ANSCOMBE * quantum), cost + 0.0);
}

struct moments {
    double runs, weight, cost, variance, roots, squares, quanta;
};

/* Runs count alike, except that one with far fewer samples than the best counts for less. */
static struct moments moments_of(const struct level *runs, size_t count, size_t skipped, double finest)
{
    struct moments m = {0};
    double origin = root(runs[skipped == 0].cost, finest);
    for (size_t i = 0; i < count; i++) {
        if (i == skipped)
            continue;
        double weight = runs[i].quantum > 2 * finest ? 2 * finest / runs[i].quantum : 1;
        double y = root(runs[i].cost, finest) - origin;
        m.runs++;
        m.weight += weight;
        m.cost += weight * runs[i].cost;
        m.variance += weight * weight * runs[i].quantum;
        m.roots += weight * y;
        m.squares += weight * y * y;
        m.quanta += weight * runs[i].quantum;
    }
    m.squares = fmax(0, m.squares - m.roots * m.roots / m.weight);
    m.roots = origin + m.roots / m.weight;
    return m;
}

static struct moments without_outlier(struct moments all, const struct level *runs, size_t count,
                                      double finest)
{
    size_t worst = 0;
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = fabs(root(runs[i].cost, finest) - all.roots);
        worst = distance > farthest ? i : worst;
        farthest = fmax(farthest, distance);
    }
    struct moments rest = moments_of(runs, count, worst, finest);
    double distance = root(runs[worst].cost, finest) - rest.roots;
    double variance = fmax(rest.squares / (rest.runs - 1), runs[worst].quantum / 4);
    return distance * distance > 25 * variance ? rest : all;
}

struct level scatter_add(struct scatter *scatter, const struct level *runs, size_t count, bool forgives)
{
    if (!count)
        return (struct level){0};
    double finest = INFINITY;
    for (size_t i = 0; i < count; i++)
        finest = runs[i].quantum > 0 && runs[i].quantum < finest ? runs[i].quantum : finest;
    finest = isinf(finest) ? 0 : finest;
    struct moments m = moments_of(runs, count, count, finest);
    if (forgives && count > 3 && m.squares > m.quanta / 2)
        m = without_outlier(m, runs, count, finest);
    scatter->squares += m.squares;
    scatter->sampling += m.quanta / 4 * (m.runs - 1) / m.runs;
    scatter->freedom += m.runs - 1;
    return (struct level){m.cost / m.weight, m.variance / (m.weight * m.weight), m.weight};
}

void noise_take_scatter(struct noise *noise, const struct scatter *scatter)
{
    noise->freedom = scatter->freedom;
    noise->own = 0;
    /* Scatter within one standard error of what sampling gives is no evidence of more. */
    if (scatter->freedom > 0)
        noise->own = fmax(0, scatter->squares - scatter->sampling * (1 + sqrt(2 / scatter->freedom))) /
                     scatter->freedom;
}

/* The square of Student's t with the same tail as the normal deviate, by Wallace's approximation. */
static double student_squared(double deviate, double freedom)
{
    return freedom * expm1(deviate * deviate * (freedom - 1.5) / ((freedom - 1) * (freedom - 1)));
}

static double margin(struct level from, struct level to, const struct noise *noise)
{
    double z = noise->threshold, per_variance = fabs(from.cost) / 4;
    double between = z * z * noise->common * per_variance;
    if (noise->own > 0)
        between = fmax(between, student_squared(z, noise->freedom + PRIOR_FREEDOM) * noise->own);
    return sqrt(z * z * ((from.quantum + to.quantum) / 4 + noise->scale * per_variance) +
                between * (1 / from.runs + 1 / to.runs));
}

double surprise(struct level from, struct level to, const struct noise *noise)
{
    double quantum = fmax(from.quantum, to.quantum);
    double distance = root(to.cost, quantum) - root(from.cost, quantum);
    return distance == 0 ? 0
                         : distance / fmax(margin(from, to, noise), 1e-9 * sqrt(fabs(from.cost)) + 1e-150);
}

int direction_of(struct level from, struct level to, const struct noise *noise, double least)
{
    if (fabs(to.cost - from.cost) < least)
        return 0;
    double size = surprise(from, to, noise);
    return (size > 1) - (size < -1);
}

double detectable_growth(struct level from, struct level to, const struct noise *noise)
{
    double start = fabs(root(from.cost, fmax(from.quantum, to.quantum))),
           end = start + margin(from, to, noise);
    return end * end - start * start;
}

static int compare_doubles(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

double quantile(double *values, size_t count, double fraction)
{
    if (!count)
        return 0;
    qsort(values, count, sizeof *values, compare_doubles);
    double at = fraction * (double)(count - 1);
    size_t below = (size_t)at, above = below + (below + 1 < count);
    return values[below] + (at - (double)below) * (values[above] - values[below]);
}
