/* One night of a replay: its pace, and then a quick look at each column, which nearly always ends there. */
#include "query/series/statistics/replay.h"

#include <math.h>

/* The usual v is never taken as less than the first of these, nor as less than the second divided by the
 * nights that have shown it. The third stands in where too few items are large enough to tell. */
#define LEAST_USUAL (0.006 * 0.006)
#define LEAST_USUAL_AT_FIRST (0.02 * 0.02)
#define USUAL_UNKNOWN (0.02 * 0.02)

/* The usual v is taken as so many standard errors above its estimate; and one night's own counts only for
 * what lies so many above that. */
#define ERRORS_OF_DOUBT 0.5
#define ERRORS_OF_A_BAD_NIGHT 2.0

/* A column is looked at closely while its deviates, less the first of these for each night, add up to the
 * second. Both are well below what proves a step of any length. */
#define LEANING_SLACK 0.6
#define LEANING_LIMIT 2.4

/* Likewise its whole level, once the last window is this many deviations from the first; and again whenever
 * that has grown by the second. */
#define DRIFT_LIMIT 3.0
#define DRIFT_GROWTH 1.05

enum { NIGHTS_OF_SPREAD = 30, NIGHTS_OF_GRAIN = 10 };

static const struct night *night_at(const struct replay *r, size_t night)
{
    return &r->grid->nights->all.items[night];
}

bool replay_start(const struct grid *grid, struct replay *out)
{
    size_t nights = grid->nights->all.count, width = grid->columns.count;
    *out = (struct replay){
        .grid = grid,
        .rules = &grid->nights->rules,
        .paces = calloc(nights, sizeof *out->paces),
        .tracks = calloc(width, sizeof *out->tracks),
        .marks = calloc(nights, width),
        .room = calloc(2 * grid->items + 1, sizeof *out->room),
        .points = calloc(nights + 1, sizeof *out->points),
        .grain_room = calloc(grid->nights->items.count + 1, sizeof *out->grain_room),
    };
    return out->paces && out->tracks && out->marks && out->room && out->points && out->grain_room;
}

void replay_free(struct replay *r)
{
    free(r->paces);
    free(r->tracks);
    free(r->marks);
    free(r->steps.items);
    free(r->room);
    free(r->points);
    free(r->grain_room);
}

bool replay_can_judge(const struct replay *r, size_t night)
{
    size_t runs = 0, nights = 0;
    while (runs < LEAST_EARLIER_RUNS && !replay_starts_afresh(r, night - nights))
        runs += night_at(r, night - ++nights)->runs;
    return nights > 0 && (r->rules->is_exact || runs >= LEAST_EARLIER_RUNS || nights >= r->rules->window);
}

/* ---- The pace ---- */

/* What tonight should cost. A step that no night has borne out is not yet trusted for that. */
static struct sighting expect(const struct replay *r, size_t tonight)
{
    size_t first = tonight > r->rules->window ? tonight - r->rules->window : 0;
    struct level whole = {0, 0, (double)(tonight - first)};
    for (size_t night = first; night < tonight; night++) {
        whole.cost += night_at(r, night)->whole / r->paces[night].factor / whole.nights;
        whole.quantum += r->paces[night].quantum / (whole.nights * whole.nights);
    }
    for (size_t i = 0; i < r->grid->items; i++) {
        const struct track *track = &r->tracks[i];
        const struct step *step = replay_step(r, track->latest);
        bool is_untried = step && step->proven + 1 == tonight;
        r->room[i] = is_untried ? step->test.before.cost : track->mean;
        if (r->rules->of_cases || (track->count == tonight - first && track->oldest == first && !is_untried))
            continue;
        whole.cost += r->room[i];
        for (size_t night = first; night < tonight; night++)
            whole.cost -= replay_cost(r, night, i) / whole.nights;
    }
    return (struct sighting){r->room, whole};
}

/* The mean grain of the last nights, less the largest: that one may have been a real change. */
static double mean_grain(const struct replay *r, size_t tonight)
{
    double sum = 0, most = 0, count = 0;
    for (size_t night = tonight; night > 0 && count < NIGHTS_OF_GRAIN; night--) {
        sum += r->paces[night].has_grain ? r->paces[night].grain : 0;
        most = larger(most, r->paces[night].grain);
        count += r->paces[night].has_grain;
    }
    return count > LEAST_EARLIER_RUNS ? (sum - most) / (count - 1) : count > 0 ? sum / count : 0;
}

/* Tonight may be worse than most nights, but many small functions that really grew must not hide each
 * other. */
static void find_quantum(struct replay *r, size_t tonight)
{
    struct pace *pace = &r->paces[tonight];
    const struct night *night = night_at(r, tonight);
    double usual = tonight ? pace[-1].usual_grain * pace->factor : 0, tonights = 0;
    /* It takes a pass over every item, so a period that has held is checked only now and then. */
    pace->has_grain = tonight && !r->rules->is_exact && !r->rules->of_cases &&
                      (tonight <= NIGHTS_OF_GRAIN || tonight % NIGHTS_OF_GRAIN == 0 ||
                       night_quantum(r->rules, night, usual) > night->period);
    if (pace->has_grain) {
        struct grain grain = grain_between(r->grid->nights, tonight - 1, tonight,
                                           pace->factor / pace[-1].factor, r->grain_room);
        pace->grain = fmin(grain.all, 3 * fmax(usual, grain.balanced)) / pace->factor;
        tonights = fmin(grain.others, fmax(3 * usual, grain.balanced));
    }
    pace->usual_grain = pace->has_grain ? mean_grain(r, tonight) : usual / pace->factor;
    pace->quantum = night_quantum(r->rules, night, fmax(usual, tonights)) / pace->factor;
    /* The first nights had too few before them to tell. */
    for (size_t i = 0; tonight <= LEAST_EARLIER_RUNS && i < tonight; i++)
        if (night_at(r, i)->period <= 0)
            r->paces[i].quantum = fmax(r->paces[i].quantum, pace->quantum);
}

static void find_usual(struct replay *r, size_t tonight, double speed_variance)
{
    struct pace *pace = &r->paces[tonight];
    double sum = 0, weights = 0, nights = 0;
    for (size_t night = tonight; night > 0 && tonight - night < NIGHTS_OF_SPREAD; night--, nights++) {
        const struct pace *p = &r->paces[night];
        /* A quiet night looks more precise than it is, so all are weighed as if they had the usual spread. */
        double error = p->precision > 0 ? sqrt(1 / p->precision) : INFINITY;
        double weight = 1 / pow(error + p[-1].usual, 2);
        sum += p->precision > 0 ? weight * fmin(p->spread, 4 * p[-1].usual + 3 * error) : 0;
        weights += weight;
    }
    double least = fmax(LEAST_USUAL, LEAST_USUAL_AT_FIRST / fmax(nights, 1));
    if (r->rules->of_cases && !r->rules->is_scaled)
        pace->usual = fmax(weights > 0 ? sum / weights : 0, LEAST_USUAL);
    else
        pace->usual =
            weights > 0 ? fmax(least, sum / weights + ERRORS_OF_DOUBT / sqrt(weights)) : USUAL_UNKNOWN;
    pace->usual = r->rules->is_exact ? 0 : pace->usual;
    /* On a night when all items stray more than usual, none is singled out. */
    double excess = pace->precision > 0 && r->rules->is_scaled
                        ? pace->spread - ERRORS_OF_A_BAD_NIGHT * sqrt(1 / pace->precision) - pace->usual
                        : 0;
    pace->unrest = speed_variance + 2 * fmax(0, excess);
}

/* Once there are many nights it changes slowly, so it is looked at only now and then. */
static double find_alike(const struct replay *r, size_t tonight)
{
    struct diversity diversity = {0};
    if (tonight > NIGHTS_OF_SPREAD && tonight % NIGHTS_OF_SPREAD)
        return r->paces[tonight - 1].alike;
    for (size_t i = 0; i < r->grid->items; i++) {
        struct noise noise = noise_before(r, i, tonight, 0);
        diversity_add(&diversity, &noise);
    }
    return diversity_alike(&diversity);
}

static bool find_pace(struct replay *r, size_t tonight)
{
    const struct night *night = night_at(r, tonight);
    struct pace *pace = &r->paces[tonight];
    struct speed speed = {.factor = 1};
    if (tonight && !r->rules->is_exact) {
        struct sighting usual = expect(r, tonight), seen = {grid_row(r->grid, tonight), {night->whole, 0, 1}};
        double ratio = usual.whole.cost != 0 ? fabs(night->whole / usual.whole.cost) : 1;
        seen.whole.quantum = night_quantum(r->rules, night, pace[-1].usual_grain * ratio);
        if (!speed_between(r->grid, usual, seen, pace[-1].usual, &speed))
            return false;
    }
    *pace = (struct pace){speed.factor, .least = night_least(r->rules, night) / speed.factor,
                          .basis = night->basis / speed.factor, .spread = speed.spread,
                          .precision = speed.precision};
    find_quantum(r, tonight);
    find_usual(r, tonight, speed.variance);
    pace->alike = r->rules->of_cases ? find_alike(r, tonight) : 0;
    for (size_t i = 0; i < r->grid->columns.count; i++)
        if (fabs(r->tracks[i].mean) >= pace->least && r->tracks[i].count)
            pace->tests[i >= r->grid->items] += r->grid->columns.items[i].twins;
    if (r->rules->of_cases) /* Cases have no sum. What they share is the factor. */
        grid_row(r->grid, tonight)[grid_run_column(r->grid)] = speed.factor;
    return true;
}

/* ---- The columns ---- */

static void follow(struct replay *r, size_t column, double cost)
{
    struct track *t = &r->tracks[column];
    size_t window = r->rules->is_exact ? 1 : r->rules->window;
    t->sum += cost;
    if (++t->count > window) {
        while (!replay_counts(r, t->oldest, column))
            t->oldest++;
        t->sum = window == 1 ? cost : t->sum - replay_cost(r, t->oldest, column);
        t->oldest++;
        t->count--;
    }
    t->mean = t->sum / (double)t->count;
    if (++t->nights <= window)
        t->anchors[1] = t->mean;
    if (t->nights <= LEAST_FLAT)
        t->anchors[0] = t->anchors[1];
}

static bool have_calls_changed(const struct replay *r, size_t column, size_t tonight)
{
    const float *calls = r->grid->calls;
    return calls && column < r->grid->items &&
           calls[tonight * r->grid->items + column] != calls[(tonight - 1) * r->grid->items + column];
}

/* Its sign is a toss of a coin, on which a branch would be the dearest part of a replay. */
static double bound_leaning(double leaning)
{
    double bounded = larger(-1e300, smaller(leaning, 3 * LEANING_LIMIT));
    return (bounded + fabs(bounded)) / 2;
}

static bool judge_noisy(struct replay *r, size_t column, double cost, double mean, double least)
{
    size_t tonight = r->count - 1, steps = r->steps.count;
    const struct pace *pace = &r->paces[tonight];
    struct track *t = &r->tracks[column];
    const struct step *step = replay_step(r, t->latest);
    double size = smaller(fabs(mean), fabs(cost)) + pace->quantum;
    double variance = pace->usual + (column < r->grid->items ? 0 : lasting_variance(r->rules));
    double deviation = sqrt(size * (pace->quantum + variance * size)) + 1e-300,
           deviate = (cost - mean) / deviation;
    t->leaning[0] = bound_leaning(t->leaning[0] - deviate - LEANING_SLACK);
    t->leaning[1] = bound_leaning(t->leaning[1] + deviate - LEANING_SLACK);
    bool is_reviewed = step && tonight - step->onset <= r->rules->window + LEAST_FLAT;
    bool leans = fabs(cost - mean) >= least / 3 &&
                 (t->leaning[cost > mean] >= LEANING_LIMIT || replay_is_machine(r, column) ||
                  have_calls_changed(r, column, tonight));
    if (is_reviewed)
        review_step(r, column);
    if ((leans || (is_reviewed && fabs(cost - t->mean) >= least / 3)) &&
        !seek_step(r, column, replay_is_machine(r, column) ? 0 : least))
        return false;
    if (is_reviewed)
        settle_step(r, column);
    double drift = 0;
    for (size_t i = 0; i < COUNT_OF(t->anchors); i++) {
        double distance = fabs(t->mean - t->anchors[i]), nights = i ? (double)t->count : LEAST_FLAT;
        if (distance >= least &&
            distance >= DRIFT_LIMIT * deviation * sqrt(1 / nights + 1 / (double)t->count))
            drift = larger(drift, distance);
    }
    if (r->steps.count > steps || t->nights <= r->rules->window || drift <= t->tried_drift)
        return true;
    t->tried_drift = drift * DRIFT_GROWTH;
    return seek_creep(r, column);
}

static bool judge_column(struct replay *r, size_t column, size_t tonight)
{
    struct track *t = &r->tracks[column];
    double cost = replay_cost(r, tonight, column), mean = t->mean;
    if (isnan(cost))
        *replay_mark(r, tonight, column) |= MARK_LEFT_OUT;
    if (!replay_counts(r, tonight, column))
        return true;
    bool has_level = t->count > 0;
    follow(r, column, cost);
    double least = r->rules->of_cases
                       ? r->rules->min_change * fabs(mean)
                       : r->paces[tonight].least *
                             least_of_groups(r->rules, r->grid->columns.items[column].subject.extent);
    if (!has_level || (replay_is_machine(r, column) && !r->rules->of_cases && r->rules->max_slowdown < 0))
        return true;
    if (r->rules->is_exact)
        return larger(fabs(cost - mean), fabs(cost - t->anchors[1])) <
                   smaller(least, r->paces[tonight - 1].least) / 2 ||
               cost == mean || seek_in_counts(r, column);
    return (!t->latest && larger(larger(fabs(cost), fabs(mean)), fabs(t->anchors[1])) < least / 2) ||
           judge_noisy(r, column, cost, mean, least);
}

bool replay_night(struct replay *r)
{
    size_t tonight = r->count++;
    bool ok = find_pace(r, tonight);
    for (size_t column = 0; tonight && replay_starts_afresh(r, tonight) && column < r->grid->columns.count;
         column++) {
        *replay_mark(r, tonight, column) |= MARK_DECIDED | MARK_LEVEL;
        r->tracks[column] = (struct track){tonight, tonight, .latest = r->tracks[column].latest};
    }
    for (size_t column = 0; ok && column < r->grid->columns.count; column++)
        ok = judge_column(r, column, tonight);
    for (size_t column = 0; night_at(r, tonight)->is_accepted && column < r->grid->columns.count; column++) {
        const struct step *step = replay_step(r, r->tracks[column].latest);
        /* A step that is accepted has its level already, and keeps the nights that measure it. */
        bool is_recent =
            step && r->tracks[column].start == step->onset && tonight - step->onset < r->rules->window;
        *replay_mark(r, tonight, column) |= MARK_DECIDED | (is_recent ? 0 : MARK_LEVEL);
        track_rebuild(r, column);
    }
    return ok;
}
