#include "query/regress/statistics/compare.h"

#include "query/regress/statistics/speed.h"

#include <math.h>
#include <stdlib.h>

struct side_runs {
    const struct observation *runs;
    size_t count;
    double *factors; /* each run's speed against the mean's */
    struct observation mean;
};

static bool find_mean(struct side_runs *side, size_t width, const struct rules *rules)
{
    double count = (double)side->count;
    side->factors = calloc(side->count, sizeof *side->factors);
    side->mean.costs = calloc(width, sizeof *side->mean.costs);
    bool ok = side->factors && side->mean.costs;
    for (size_t run = 0; ok && run < side->count; run++) {
        for (size_t i = 0; i < width; i++)
            side->mean.costs[i] += side->runs[run].costs[i] / count;
        side->mean.quantum += side->runs[run].quantum / (count * count);
    }
    for (size_t run = 0; ok && run < side->count; run++) {
        struct speed speed = {.factor = 1};
        ok = side->count == 1 || speed_between(side->mean, side->runs[run], width, rules, &speed);
        side->factors[run] = speed.factor;
    }
    return ok;
}

static struct level level_of(const struct side_runs *side, size_t column, double scale, struct level *room,
                             struct scatter *scatter)
{
    for (size_t run = 0; run < side->count; run++) {
        double factor = side->factors[run] * scale;
        room[run] =
            (struct level){side->runs[run].costs[column] / factor, side->runs[run].quantum / factor, 1};
    }
    return side->count == 1 ? room[0] : scatter_add(scatter, room, side->count, true);
}

double detectable_share(struct level from, struct level to, struct noise noise, const struct rules *rules)
{
    double total = fabs(from.cost);
    from.cost = total / 100;
    noise.own = 0;
    return total > 0 ? fmax(rules->min_change, detectable_growth(from, to, &noise) / total) : 1;
}

static void judge(const struct side_runs sides[SIDES], struct speed speed, const struct rules *rules,
                  struct level *room, struct comparison *out)
{
    double base_runs = (double)sides[BASE].count, new_runs = (double)sides[NEW].count;
    struct noise noise = {
        .threshold = noise_threshold(out->width - FIRST_FUNCTION, rules),
        .scale = speed.variance,
        .common =
            fmax(speed.spread / (1 / base_runs + 1 / new_runs), noise_floor(rules, base_runs + new_runs - 2)),
    };
    out->scale = speed.factor;
    out->least = rules->min_change * fabs(sides[BASE].mean.costs[WHOLE_RUN]);
    for (size_t i = 0; i < out->width; i++) {
        struct contrast *c = &out->columns[i];
        struct scatter scatter = {0};
        c->levels[BASE] = level_of(&sides[BASE], i, 1, room, &scatter);
        c->levels[NEW] = level_of(&sides[NEW], i, speed.factor, room, &scatter);
        c->noise = noise;
        noise_take_scatter(&c->noise, &scatter);
        if (i >= FIRST_FUNCTION || (i == WHOLE_RUN && !rules->is_scaled))
            c->verdict = verdict_of(direction_of(c->levels[BASE], c->levels[NEW], &c->noise, out->least));
    }
    const struct level *whole = out->columns[WHOLE_RUN].levels;
    out->detectable = detectable_share(whole[BASE], whole[NEW], noise, rules);
}

bool compare_sides(const struct observation *runs, const size_t counts[SIDES], size_t width,
                   const struct rules *rules, struct comparison *out)
{
    struct side_runs sides[SIDES] = {{runs, counts[BASE]}, {runs + counts[BASE], counts[NEW]}};
    struct level *room = calloc(counts[BASE] + counts[NEW], sizeof *room);
    struct speed speed;
    *out = (struct comparison){calloc(width, sizeof *out->columns), width};
    bool ok = room && out->columns && find_mean(&sides[BASE], width, rules) &&
              find_mean(&sides[NEW], width, rules) &&
              speed_between(sides[BASE].mean, sides[NEW].mean, width, rules, &speed);
    if (ok)
        judge(sides, speed, rules, room, out);
    for (size_t side = 0; side < SIDES; side++) {
        free(sides[side].factors);
        free(sides[side].mean.costs);
    }
    free(room);
    return ok;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"unchanged", "regressed", "improved", "moved"};
    return names[verdict];
}
