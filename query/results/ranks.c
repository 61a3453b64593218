#include "query/results/ranks.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EXACT = 50, MOST_EXACT_WITH_TIES = 25 };

#define CONFIDENCE 0.95

/* Ranks are doubled, so that those of equal values are whole too. */
struct ranking {
    size_t ranks[2 * MOST_EXACT]; /* of the first values, from the lowest */
    double sum;                   /* of those of the first sample */
    double ties;                  /* the sum of t³ - t over the groups of equal values */
};

static struct ranking rank(struct sample_of_values a, struct sample_of_values b)
{
    struct ranking r = {0};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        double value = j == b.count || (i < a.count && a.values[i] < b.values[j]) ? a.values[i] : b.values[j];
        size_t first = i + j, from = i;
        while (i < a.count && a.values[i] == value)
            i++;
        while (j < b.count && b.values[j] == value)
            j++;
        size_t doubled = first + i + j + 1;
        for (size_t k = first; k < i + j && k < (size_t)2 * MOST_EXACT; k++)
            r.ranks[k] = doubled;
        r.sum += (double)(i - from) * (double)doubled;
        r.ties += pow((double)(i + j - first), 3) - (double)(i + j - first);
    }
    return r;
}

/* Counts the ways to choose `count` of the ranks, by their sum. */
static double exact_p(const struct ranking *r, size_t count, size_t all)
{
    size_t width = 2 * count * all + 1, reached = 0;
    double *ways = calloc((count + 1) * width, sizeof *ways), tails[2] = {0}, total = 0;
    if (!ways)
        return NAN;
    ways[0] = 1;
    for (size_t i = 0; i < all; i++) {
        reached += r->ranks[i];
        for (size_t chosen = i < count ? i + 1 : count; chosen > 0 && chosen + all > count + i; chosen--) {
            const double *from = ways + (chosen - 1) * width;
            double *to = ways + chosen * width + r->ranks[i];
            size_t most = chosen * r->ranks[i] < reached ? chosen * r->ranks[i] : reached;
            for (size_t sum = (chosen - 1) * chosen; sum + r->ranks[i] <= most; sum++)
                to[sum] += from[sum];
        }
    }
    for (size_t sum = 0; sum < width; sum++) {
        double these = ways[count * width + sum];
        total += these;
        tails[0] += (double)sum <= r->sum ? these : 0;
        tails[1] += (double)sum >= r->sum ? these : 0;
    }
    free(ways);
    return fmin(1, 2 * fmin(tails[0], tails[1]) / total);
}

double mann_whitney(struct sample_of_values a, struct sample_of_values b)
{
    struct ranking r = rank(a, b);
    size_t most = r.ties > 0 ? MOST_EXACT_WITH_TIES : MOST_EXACT;
    double n = (double)a.count, m = (double)b.count, all = n + m;
    double variance = n * m / 12 * (all + 1 - r.ties / (all * (all - 1))),
           distance = fabs(r.sum - n * (all + 1)) / 2;
    if (distance == 0)
        return 1;
    return a.count <= most && b.count <= most ? exact_p(&r, a.count, a.count + b.count)
                                              : erfc(fmax(0, distance - 0.5) / sqrt(2 * variance));
}

/* The number of values below the median is binomial. This leaves out as many at each end as it can. */
bool median_interval(struct sample_of_values s, double *low, double *high)
{
    double n = (double)s.count, log_term = -n * M_LN2, tail = 0;
    size_t outside = 0;
    for (; 2 * (tail += exp(log_term)) <= 1 - CONFIDENCE; outside++)
        log_term += log((n - (double)outside) / ((double)outside + 1));
    if (outside) {
        *low = s.values[outside - 1];
        *high = s.values[s.count - outside];
    }
    return outside;
}

size_t repetitions_for(double p)
{
    size_t count = 1;
    for (double ways = 2; 2 / ways > p; count++)
        ways *= 2 * (2 * (double)count + 1) / ((double)count + 1);
    return count;
}
