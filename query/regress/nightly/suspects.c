#include "query/regress/nightly/suspects.h"

#include "query/regress/statistics/speed.h"

#include <math.h>

/* A night is suspect at this part of the margin that a verdict needs. */
#define SUSPICIOUS 0.6

enum {
    LEAST_SAMPLES = 5, /* A function with fewer cannot have been seen to grow. */
    WITNESSES = 10,
    STRIDE = 2, /* A lower cost on one night alone is an outlier, so every other night is enough. */
};

struct lineup {
    const struct replay *recent;
    struct suspects *large;
    struct observation now; /* their present levels */
    bool *is_suspect;
};

static bool list_large(const struct replay *r, struct suspects *out)
{
    size_t last = r->series.count - 1;
    double total = fabs(r->series.nights[last].costs[WHOLE_RUN]) / r->factors[last];
    double least = fmax(0.8 * r->series.rules.min_change * total,
                        LEAST_SAMPLES * replay_cost(r, last, THE_REST).quantum);
    for (size_t i = FIRST_FUNCTION; i < r->series.width; i++)
        if (r->last[i].levels[BASE].cost >= least && !array_add(&out->columns, i))
            return false;
    return true;
}

static const struct contrast *contrast_of(const struct lineup *l, size_t index)
{
    return &l->recent->last[l->large->columns.items[index]];
}

static void take_levels(struct lineup *l)
{
    for (size_t i = THE_REST; i < l->recent->series.width; i++)
        l->now.costs[WHOLE_RUN] += l->recent->last[i].levels[BASE].cost;
    for (size_t i = 0; i < l->large->columns.count; i++)
        l->now.costs[FIRST_FUNCTION + i] = contrast_of(l, i)->levels[BASE].cost;
    set_the_rest(l->now.costs, FIRST_FUNCTION + l->large->columns.count);
    l->now.quantum = l->recent->last[THE_REST].levels[BASE].quantum;
}

static bool compare_night(struct lineup *l, struct observation night)
{
    const struct rules *rules = &l->recent->series.rules;
    struct speed speed;
    if (!speed_between(l->now, night, FIRST_FUNCTION + l->large->columns.count, rules, &speed))
        return false;
    double least = SUSPICIOUS * rules->min_change * fabs(night.costs[WHOLE_RUN]) / speed.factor;
    for (size_t i = 0; i < l->large->columns.count; i++) {
        const struct contrast *c = contrast_of(l, i);
        struct level then = {night.costs[FIRST_FUNCTION + i] / speed.factor, night.quantum / speed.factor, 1};
        struct noise noise = {SUSPICIOUS * c->noise.threshold, 0, noise_floor(rules, 0)};
        l->is_suspect[i] |= direction_of(then, c->levels[BASE], &noise, least) > 0;
    }
    return true;
}

static void keep_suspects_and_witnesses(struct lineup *l)
{
    size_t count = l->large->columns.count, kept = 0;
    const double *costs = l->now.costs + FIRST_FUNCTION;
    bool has_suspect = memchr(l->is_suspect, true, count) != NULL;
    for (size_t added = 0; has_suspect && added < WITNESSES; added++) {
        size_t best = count;
        for (size_t i = 0; i < count; i++)
            best = !l->is_suspect[i] && (best == count || costs[i] > costs[best]) ? i : best;
        l->is_suspect[best] = true;
    }
    for (size_t i = 0; i < count; i++)
        if (l->is_suspect[i])
            l->large->columns.items[kept++] = l->large->columns.items[i];
    l->large->columns.count = kept;
}

bool find_suspects(struct timeline *t, const struct replay *recent, size_t first, struct suspects *out,
                   struct error *err)
{
    if (!list_large(recent, out))
        return fail_memory(err);
    /* The recent replay has a full window from here on. */
    size_t end = t->nights.count - recent->series.count + recent->series.window, count = out->columns.count;
    struct excerpt probes = {first, (end - first + STRIDE - 1) / STRIDE, STRIDE, out->columns.items, count};
    struct lineup l = {recent,
                       out,
                       {calloc(FIRST_FUNCTION + count, sizeof *l.now.costs)},
                       calloc(count + 1, sizeof *l.is_suspect)};
    struct observation *nights = NULL;
    bool ok = ((l.now.costs && l.is_suspect) || fail_memory(err)) &&
              timeline_read_excerpt(t, &probes, &nights, err);
    if (ok)
        take_levels(&l);
    for (size_t i = 0; ok && i < probes.nights; i++)
        ok = compare_night(&l, nights[i]) || fail_memory(err);
    if (ok)
        keep_suspects_and_witnesses(&l);
    free(nights);
    free(l.now.costs);
    free(l.is_suspect);
    return ok;
}
