#include "query/series/statistics/speed.h"

#include <math.h>

/* No item has more than this share of the vote, or one dominant function's regression would pass for a slow
 * machine. */
#define LARGEST_VOTE 0.05

/* Items agree with a factor within three standard deviations. For that they are taken to have a v between
 * these two: the first keeps a quiet series from dropping all but a few, and the second a wild one from
 * keeping what really changed. */
#define AGREEMENT 9.0
#define LEAST_VARIANCE (0.02 * 0.02)
#define MOST_VARIANCE (0.15 * 0.15)

/* The mean square of a normal deviate that lies within three. */
#define TRIMMED_SQUARE 0.973

/* No noise makes a well sampled cost three times as large, so such an item says nothing of the spread. */
#define PLAIN_RATIO 3.0

/* A factor whose logarithm is this far from 0 is taken to be half as likely as none. */
#define LIKELY_SLOWDOWN 0.5

/* A timer is taken to be no better than this many samples. */
#define MOST_SAMPLES_IN_A_TIMED_RUN 20000

/* An item is small below this share of the run. The grain needs so many, with so much of the run. */
#define SMALL_SHARE 0.01
#define LEAST_SMALL_SUM 0.02

enum { MOST_ROUNDS = 8, LEAST_WITNESSES = 8, LEAST_CASES = 5, LEAST_SMALL_ITEMS = 10 };

struct vote {
    double from, to, weight;
};

struct poll {
    struct level from, to;
    struct vote *votes;
    size_t count, items; /* A last vote may be for many items, whose sum has less noise than they have. */
    double weights;
};

/* A poll with both sides at the speed midway between them. */
struct midway {
    double from, to; /* what each side's costs are multiplied by */
    double quantum;  /* of their difference */
    double share;  /* of `from` in their pooled mean, which unlike either is independent of the difference */
    double nights; /* what v is multiplied by in the difference */
};

static struct midway midway_of(const struct poll *p, double factor)
{
    double half = sqrt(factor);
    return (struct midway){half, 1 / half, p->from.quantum * half + p->to.quantum / half,
                           p->from.nights / (p->from.nights + p->to.nights),
                           1 / p->from.nights + 1 / p->to.nights};
}

static void add_vote(struct poll *p, double from, double to, double weight)
{
    p->votes[p->count++] = (struct vote){from, to, weight};
    p->weights += weight;
}

/* Items vote by the lesser of their two costs, so that growing gives none more say. One that is absent on a
 * side says nothing of the machine, unless chance explains its absence. All the small ones vote as one. */
static void collect_votes(struct poll *p, const struct grid *grid, const double *from, const double *to)
{
    double rests[] = {p->from.cost, p->to.cost}, most = LARGEST_VOTE * smaller(p->from.cost, p->to.cost);
    double ratio = p->to.cost / p->from.cost;
    bool of_cases = grid->nights->rules.of_cases;
    for (size_t i = 0; i < grid->items; i++) {
        if (of_cases && from[i] > 0 && to[i] > 0)
            add_vote(p, from[i], to[i], 1);
        if (of_cases || (fabs(from[i]) < GRID_SHARE * p->from.cost && fabs(to[i]) < GRID_SHARE * p->to.cost))
            continue;
        rests[0] -= from[i];
        rests[1] -= to[i];
        bool is_gone = to[i] == 0 && from[i] * ratio >= 3 * p->to.quantum,
             is_new = from[i] == 0 && to[i] / ratio >= 3 * p->from.quantum;
        if (from[i] >= 0 && to[i] >= 0 && !is_gone && !is_new)
            add_vote(p, from[i], to[i],
                     smaller(smaller(from[i] + p->from.quantum, to[i] + p->to.quantum), most));
    }
    p->items = p->count;
    if (!of_cases && rests[0] > 1e-9 * p->from.cost && rests[1] > 1e-9 * p->to.cost)
        add_vote(p, rests[0], rests[1], smaller(smaller(rests[0], rests[1]), 2 * most));
}

/* Sets the factor to the ratio of the sums over the items that agree with it, each weighted by its precision.
 * Returns their share of the vote. */
static double refine(const struct poll *p, struct speed *speed)
{
    struct midway m = midway_of(p, speed->factor);
    double variance = smaller(LEAST_VARIANCE + fmax(speed->spread, 0), MOST_VARIANCE) * m.nights;
    double sums[3] = {0}, support = 0;
    for (const struct vote *v = p->votes; v < p->votes + p->count; v++) {
        double from = v->from * m.from, to = v->to * m.to, pooled = m.share * from + (1 - m.share) * to;
        double spread = m.quantum + variance * pooled;
        if (pooled <= 0 ||
            (to - from) * (to - from) > AGREEMENT * (from + to) / 2 * spread + m.quantum * m.quantum)
            continue;
        double weight = 1 / spread;
        sums[0] += weight * from;
        sums[1] += weight * to;
        sums[2] += weight * pooled;
        support += v->weight;
    }
    if (sums[0] > 0 && sums[1] > 0) {
        speed->factor *= sums[1] / sums[0];
        speed->variance = 1 / sums[2];
    }
    return support / p->weights;
}

/* One step towards the v at which the items within three standard deviations scatter as they should. Coming
 * from below, it stops at the unchanged items even if a third of all have changed. Returns whether it has
 * settled. */
static bool measure_spread(const struct poll *p, struct speed *speed)
{
    struct midway m = midway_of(p, speed->factor);
    double tried = fmax(speed->spread, LEAST_VARIANCE / 16), sum = 0, weights = 0;
    size_t inside = 0, outside = 0;
    for (const struct vote *v = p->votes; v < p->votes + p->items; v++) {
        double from = v->from * m.from, to = v->to * m.to, middle = (from + to) / 2;
        double pooled = m.share * from + (1 - m.share) * to;
        if (pooled <= 5 * m.quantum || from > PLAIN_RATIO * to || to > PLAIN_RATIO * from)
            continue;
        double square = (to - from) * (to - from) / middle, expected = m.quantum + tried * m.nights * pooled;
        if (square > AGREEMENT * expected) {
            outside++;
            continue;
        }
        double weight = pooled * m.nights / (expected * expected);
        sum += weight * (square / TRIMMED_SQUARE - m.quantum);
        weights += weight * pooled * m.nights;
        inside++;
    }
    if (inside + outside < LEAST_WITNESSES)
        return true;
    speed->spread = outside > inside ? 6 * tried : sum / weights;
    speed->precision = outside > inside ? 1 / (speed->spread * speed->spread) : weights / 2;
    return fmax(speed->spread, LEAST_VARIANCE / 16) < 1.5 * tried &&
           speed->spread > tried / 2 - LEAST_VARIANCE;
}

static double ratio_of(const struct poll *p, const struct vote *vote)
{
    /* A third of a sample moves the median of a small count to its mean. */
    double overall = p->to.cost / p->from.cost, offset = (p->from.quantum * overall + p->to.quantum) / 3;
    return (vote->to + offset) / (vote->from + offset / overall);
}

struct ratio {
    double value, weight;
};

static int compare_ratios(const void *left, const void *right)
{
    return COMPARE(((const struct ratio *)left)->value, ((const struct ratio *)right)->value);
}

static double weighted_quantile(const struct ratio *ratios, size_t count, double weight)
{
    size_t i = 0;
    while (i + 1 < count && (weight -= ratios[i].weight) > 0)
        i++;
    return ratios[i].value;
}

/* The items fall into camps. The machine's is the one with the most votes, unless it takes a factor that no
 * machine has while another camp is near 1: no machine makes two thirds of the functions ten times slower. */
static bool choose_camp(const struct poll *p, struct speed *speed)
{
    static const double fractions[] = {0.499, 0.501, 0.3, 0.7, 0.1, 0.9};
    struct ratio *ratios = calloc(p->count, sizeof *ratios);
    if (!ratios)
        return false;
    for (size_t i = 0; i < p->count; i++)
        ratios[i] = (struct ratio){ratio_of(p, &p->votes[i]), p->votes[i].weight};
    qsort(ratios, p->count, sizeof *ratios, compare_ratios);
    double best = -1, spread = speed->spread;
    for (size_t i = 0; i < COUNT_OF(fractions); i++) {
        struct speed tried = {weighted_quantile(ratios, p->count, fractions[i] * p->weights),
                              .spread = spread};
        refine(p, &tried);
        double support = refine(p, &tried), distance = log(tried.factor) / LIKELY_SLOWDOWN;
        double score = support * support / (1 + distance * distance);
        if (score > best) {
            best = score;
            *speed = tried;
        }
    }
    free(ratios);
    return true;
}

static bool find_speed(const struct poll *p, struct speed *speed)
{
    enum { CLEAR_MAJORITY_PERCENT = 85 };
    double sums[2] = {0};
    for (const struct vote *v = p->votes; v < p->votes + p->count; v++) {
        sums[0] += v->weight * v->from / sqrt((v->from + p->from.quantum) * (v->to + p->to.quantum));
        sums[1] += v->weight * v->to / sqrt((v->from + p->from.quantum) * (v->to + p->to.quantum));
    }
    speed->factor = sums[0] > 0 && sums[1] > 0 ? sums[1] / sums[0] : 1;
    /* On most nights nearly all agree, and there is no need to sort them. */
    if (100 * refine(p, speed) < CLEAR_MAJORITY_PERCENT && !choose_camp(p, speed))
        return false;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        refine(p, speed);
        if (measure_spread(p, speed))
            break;
    }
    return true;
}

bool speed_between(const struct grid *grid, struct sighting from, struct sighting to, double usual,
                   struct speed *out)
{
    const struct rules *rules = &grid->nights->rules;
    *out = (struct speed){.factor = 1, .spread = usual};
    if (rules->is_exact || from.whole.cost <= 0 || to.whole.cost <= 0)
        return true;
    struct poll p = {from.whole, to.whole, malloc((grid->items + 1) * sizeof *p.votes)};
    if (!p.votes)
        return false;
    collect_votes(&p, grid, from.costs, to.costs);
    bool ok = true;
    if (p.count >= (rules->of_cases ? LEAST_CASES : 1))
        ok = find_speed(&p, out);
    else if (!rules->of_cases)
        out->factor = to.whole.cost / from.whole.cost;
    if (!rules->is_scaled) {
        out->factor = 1;
        out->variance = 0;
    }
    free(p.votes);
    return ok;
}

struct grain grain_between(const struct nights *nights, size_t from, size_t to, double factor,
                           struct grain_room *room)
{
    const struct night *sides[] = {&nights->all.items[from], &nights->all.items[to]};
    const struct cost *costs = nights->costs.items;
    for (size_t side = 0; side < 2; side++) {
        for (const struct cost *c = costs + sides[side]->first; c < costs + sides[side]->end; c++) {
            room[c->item].costs[side] += c->self;
            room[c->item].calls[side] += c->calls;
        }
    }
    double whole = smaller(fabs(sides[0]->whole) * factor, fabs(sides[1]->whole)), squares[2] = {0}, sum = 0,
           largest = 0;
    size_t count = 0;
    for (size_t side = 0; side < 2; side++) {
        for (const struct cost *c = costs + sides[side]->first; c < costs + sides[side]->end; c++) {
            struct grain_room *r = &room[c->item];
            double a = fabs(r->costs[0]) * factor, b = fabs(r->costs[1]);
            /* What is called more often has changed, and so has what comes from nothing or goes to it, if
             * samples are known to be much smaller. */
            bool has_changed = fabsf(r->calls[0] - r->calls[1]) > 0.01F * r->calls[0] ||
                               (smaller(a, b) == 0 && a + b > 10 * sides[1]->period);
            if (a + b > 0 && smaller(a, b) < SMALL_SHARE * whole && !has_changed) {
                /* A larger difference is judged, and is no measure of the noise. */
                double difference = smaller(fabs(b - a), 2 * SMALL_SHARE * whole);
                squares[b > a] += difference * difference;
                largest = fabs(difference) > fabs(largest) ? copysign(difference, b - a) : largest;
                sum += 2 * smaller(a, b) + difference;
                count++;
            }
            *r = (struct grain_room){0};
        }
    }
    if (count < LEAST_SMALL_ITEMS || sum < 2 * LEAST_SMALL_SUM * whole)
        return (struct grain){0};
    double all = squares[0] + squares[1];
    squares[largest > 0] = fmax(0, squares[largest > 0] - largest * largest);
    double others = squares[0] + squares[1];
    return (struct grain){all / sum, others / sum,
                          smaller(others, 4 * smaller(squares[0], squares[1])) / sum};
}

double night_quantum(const struct rules *rules, const struct night *night, double grain)
{
    if (rules->is_exact || rules->of_cases)
        return 0;
    if (night->period <= 0)
        return fmax(grain, fabs(night->whole) / MOST_SAMPLES_IN_A_TIMED_RUN / (double)night->runs);
    /* The grain is an estimate, and also holds some of v. A stated period gives way only to a much larger
     * one. */
    return fmax(night->period, grain - night->period);
}
