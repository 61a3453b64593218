/* Steps in noisy costs: proving one on its last few nights, and reviewing it on the nights that follow. */
#include "query/series/statistics/replay.h"

#include <math.h>

/* In standard deviations: a night that is this near the old level is back on it, and a step that shrinks to
 * the second is given up. Both lie far below what proves one, so that no step comes and goes. */
#define BACK_WITHIN 2.0
#define GIVEN_UP_BELOW 2.5
#define GIVEN_UP_SHARE 0.75 /* of the least change */
#define GIVEN_UP_BAR 100.0  /* times the bar, for a step that took several nights to prove */

enum { NIGHTS_ON_TRIAL = 2, REDATED_WITHIN = 3 };

static double explained_by_step(const struct point *p, size_t count, size_t at)
{
    double before = (double)at, after = (double)(count - at);
    double difference = (p[count].roots - p[at].roots) / after - p[at].roots / before;
    return difference * difference * before * after / (double)count;
}

/* The night, from `earliest` to `latest`, at which a step fits the nights from `first` on best; or 0. */
static size_t best_onset(const struct replay *r, size_t column, size_t first, size_t earliest, size_t latest)
{
    size_t count = list_points(r, column, first, r->count), best = 0;
    double most = 0;
    for (size_t at = 1; at < count; at++) {
        size_t night = r->points[at].night;
        double explained = night >= earliest && night <= latest ? explained_by_step(r->points, count, at) : 0;
        best = explained > most ? night : best;
        most = fmax(most, explained);
    }
    return best;
}

static double calls_of(const struct replay *r, size_t night, size_t column)
{
    return r->grid->calls[night * r->grid->items + column];
}

/* Calls are evidence if they were steady until that night. */
static bool follows_calls(const struct replay *r, struct step *step)
{
    if (!r->grid->calls || step->column >= r->grid->items)
        return false;
    double before = calls_of(r, step->onset - 1, step->column),
           after = calls_of(r, step->onset, step->column);
    double unrest = 0;
    for (size_t night = step->first + 1; night < step->onset; night++)
        unrest += fabs(calls_of(r, night, step->column) - calls_of(r, night - 1, step->column));
    return fabs(after - before) > 2 * unrest && test_weigh_calls(&step->test, before, after);
}

static void measure(const struct replay *r, struct step *step)
{
    step->until = step->onset;
    step->end = r->count;
    step_measure(r, step);
    step->is_dated = follows_calls(r, step);
}

static void mark_nights(struct replay *r, size_t column, size_t first, size_t end, enum mark mark)
{
    for (size_t night = first; night < end; night++)
        if (replay_counts(r, night, column))
            *replay_mark(r, night, column) |= (unsigned char)mark;
}

static void withdraw(struct replay *r, struct step *step, enum standing standing)
{
    step->standing = standing;
    r->tracks[step->column].latest = step->previous;
    for (size_t night = step->onset; night < r->count; night++)
        *replay_mark(r, night, step->column) &= (unsigned char)~MARK_LEVEL;
    track_rebuild(r, step->column);
}

static bool try_onset(struct replay *r, struct step *step, bool *holds)
{
    measure(r, step);
    *holds = step->test.before.nights > 0 && test_direction(&step->test);
    return !*holds || step->is_dated || step->onset + 1 == r->count ||
           step_holds_against_peers(r, step, holds);
}

/* The first night that the calls changed on, among the last few; or 0. */
static size_t onset_by_calls(const struct replay *r, size_t column, size_t earliest)
{
    for (size_t night = earliest; r->grid->calls && column < r->grid->items && night < r->count; night++) {
        struct step step = {column, .onset = night};
        if (calls_of(r, night, column) == calls_of(r, night - 1, column) || !replay_counts(r, night, column))
            continue;
        measure(r, &step);
        if (step.is_dated)
            return night;
    }
    return 0;
}

/* Whether the mean from some night on differs from that before it by nearly the least change. It is much less
 * work than the search. */
static bool could_be_enough(const struct replay *r, size_t column, size_t first, size_t earliest,
                            double least)
{
    struct level all = level_over(r, column, first, r->count);
    double sum = 0, count = 0;
    for (size_t night = r->count; night-- > earliest;) {
        if (!replay_counts(r, night, column))
            continue;
        sum += replay_cost(r, night, column);
        if (++count < all.nights && fabs(sum / count - (all.cost * all.nights - sum) /
                                                           (all.nights - count)) >= GIVEN_UP_SHARE * least)
            return true;
    }
    return false;
}

bool seek_step(struct replay *r, size_t column, double least)
{
    size_t tonight = r->count - 1, earliest = window_start(r, column, r->count);
    size_t first = earliest > r->tracks[column].start ? window_start(r, column, earliest) : earliest;
    if (first >= tonight)
        return true;
    earliest = earliest > first ? earliest : first + 1;
    if (!could_be_enough(r, column, first, earliest, least))
        return true;
    size_t onsets[] = {onset_by_calls(r, column, earliest), best_onset(r, column, first, earliest, tonight),
                       tonight};
    struct step step = {column};
    bool holds = false;
    for (size_t i = 0; !holds && i < COUNT_OF(onsets); i++)
        if (onsets[i] && onsets[i] != step.onset && (step.onset = onsets[i], !try_onset(r, &step, &holds)))
            return false;
    if (!holds)
        return true;
    /* A first night that overshoots is no level that the next could fall from. */
    struct step *last = replay_step(r, r->tracks[column].latest);
    if (last && last->direction != step.direction && last->proven + 1 == tonight &&
        last->onset + 2 == r->count && !has_returned(last->test, step.test.after)) {
        mark_nights(r, column, last->onset, tonight, MARK_LEFT_OUT);
        track_rebuild(r, column);
        return true;
    }
    /* What no single night proved, and did not last for a window, was a spell of the machine's. */
    if (last && last->direction != step.direction && last->proven > last->onset && !last->is_dated &&
        !last->is_creep && step.onset - last->onset < r->rules->window &&
        has_returned(last->test, step.test.after)) {
        mark_nights(r, column, last->onset, step.onset, MARK_OUTLIER);
        withdraw(r, last, STANDING_DISSOLVED);
        return true;
    }
    return add_step_or_creep(r, step);
}

/* The column's latest step, for as long as further nights can change it. */
static struct step *step_under_review(const struct replay *r, size_t column)
{
    struct step *step = replay_step(r, r->tracks[column].latest);
    if (!step || step->is_creep || r->tracks[column].start != step->onset || step->proven + 1 == r->count)
        return NULL;
    return r->grid->nights->all.items[step->onset].is_accepted ||
                   r->count - step->onset > r->rules->window + NIGHTS_ON_TRIAL
               ? NULL
               : step;
}

/* The nights that proved a step were picked for being far out, so only those after them can bear it out. */
void review_step(struct replay *r, size_t column)
{
    struct step *step = step_under_review(r, column);
    if (!step || step->standing != STANDING_TRIAL)
        return;
    struct level before = step->test.before, later = level_over(r, column, step->proven + 1, r->count),
                 proof = level_over(r, column, step->onset, step->proven + 1);
    double variance = noise_variance(&step->test.noise);
    double risen = step->direction * deviate_between(before, later, variance),
           fallen = step->direction * deviate_between(later, proof, variance);
    bool is_small = step->direction * (later.cost - before.cost) < step->test.least / 2;
    /* Several nights outweigh one that disagrees. */
    if (proof.nights <= NIGHTS_ON_TRIAL && fallen > risen && (risen < BACK_WITHIN || is_small)) {
        mark_nights(r, column, step->onset, step->proven + 1, MARK_OUTLIER);
        withdraw(r, step, STANDING_OUTLIER);
    } else if (risen >= fallen || later.nights >= NIGHTS_ON_TRIAL) {
        step->standing = STANDING_CONFIRMED;
    }
}

static void redate(struct replay *r, struct step *step)
{
    size_t earliest = step->onset > REDATED_WITHIN ? step->onset - REDATED_WITHIN : 0,
           latest = step->onset + REDATED_WITHIN < step->proven ? step->onset + REDATED_WITHIN : step->proven;
    size_t onset = step->is_dated ? 0 : best_onset(r, step->column, step->first, earliest, latest);
    if (!onset || onset == step->onset || !replay_counts(r, step->onset, step->column))
        return;
    *replay_mark(r, step->onset, step->column) &= (unsigned char)~MARK_LEVEL;
    *replay_mark(r, onset, step->column) |= MARK_LEVEL;
    step->onset = onset;
    track_rebuild(r, step->column);
}

static size_t runs_before(const struct replay *r, size_t column, size_t end)
{
    size_t runs = 0;
    for (size_t night = end; !replay_starts_afresh(r, night--) && runs < LEAST_EARLIER_RUNS;)
        runs += replay_counts(r, night, column) ? r->grid->nights->all.items[night].runs : 0;
    return runs;
}

void settle_step(struct replay *r, size_t column)
{
    struct step *step = step_under_review(r, column);
    if (!step)
        return;
    redate(r, step);
    struct step now = *step;
    measure(r, &now);
    struct level after = level_over(r, column, now.until, now.end);
    double growth = step->direction * (now.test.after.cost - now.test.before.cost);
    double deviate =
        step->direction * deviate_between(now.test.before, after, noise_variance(&now.test.noise));
    /* What was proven on too few runs must be proven again once there are enough. */
    bool was_early = runs_before(r, column, step->proven) < LEAST_EARLIER_RUNS &&
                     runs_before(r, column, r->count - 2) < LEAST_EARLIER_RUNS;
    struct test lenient = now.test;
    bool has_alarmed = step->direction > 0 && !was_early;
    lenient.bar *= has_alarmed ? GIVEN_UP_BAR : 1;
    lenient.least *= has_alarmed ? GIVEN_UP_SHARE : 1;
    bool needs_test = was_early || (step->proven > step->onset && !step->is_dated);
    if (runs_before(r, column, step->onset) == 1 && r->rules->window > 1 && !step->is_dated &&
        !r->grid->nights->all.items[step->first].is_accepted) {
        /* A first run that no other agrees with was the odd one. */
        mark_nights(r, column, step->first, step->onset, MARK_OUTLIER);
        withdraw(r, step, STANDING_OUTLIER);
        *step = (struct step){column,
                              step->onset,
                              step->first,
                              step->first,
                              step->first + 1,
                              step->proven,
                              -step->direction,
                              .standing = STANDING_OUTLIER,
                              .test = {after, now.test.before}};
    } else if (deviate < GIVEN_UP_BELOW || growth < GIVEN_UP_SHARE * now.test.least ||
               (needs_test && !test_direction(&lenient))) {
        withdraw(r, step, STANDING_DISSOLVED);
    } else if (after.nights <= (double)r->rules->window) {
        *step = now;
    }
}
