#include "query/regress/statistics/replay.h"

#include "query/regress/statistics/speed.h"

#include <math.h>
#include <string.h>

/* Machines differ from night to night by at least this relative variance. */
#define MACHINE_VARIANCE (0.05 * 0.05)

/* A departure that is already established needs only this part of the margin to count on another night. */
#define STILL_VISIBLE 0.5

enum { SPREADS_KEPT = 10, MOST_NIGHTS_TOGETHER = 4, LEAST_NIGHTS_BEFORE = 3 };

static void set_mark(struct replay *r, size_t night, size_t column, enum mark mark)
{
    r->marks[night * r->series.width + column] = (unsigned char)mark;
}

struct level replay_cost(const struct replay *r, size_t night, size_t column)
{
    const struct observation *run = &r->series.nights[night];
    double factor = column == WHOLE_RUN ? 1 : r->factors[night];
    return (struct level){run->costs[column] / factor, run->quantum / factor, 1};
}

/* The level that the column had before this night. Earlier levels within the window add to the scatter. */
static struct level baseline(const struct replay *r, size_t column, size_t night, struct scatter *scatter)
{
    struct level current = {0};
    size_t count = 0;
    for (size_t seen = 0; night > 0 && seen < r->series.window;) {
        enum mark mark = replay_mark(r, --night, column);
        if (mark == MARK_OUTLIER)
            continue;
        r->room[count++] = replay_cost(r, night, column);
        if (++seen == r->series.window || night == 0 || mark == MARK_NEW_LEVEL) {
            struct level level = scatter_add(scatter, r->room, count, true);
            current = current.runs > 0 ? current : level;
            count = 0;
        }
    }
    return current;
}

const struct step *replay_step_before(const struct replay *r, size_t column, const struct step *step)
{
    size_t number = step ? step->previous : r->latest[column];
    return number ? &r->steps.items[number - 1] : NULL;
}

/* The step that the column took the night before, which may yet prove an outlier; or NULL. */
static struct step *pending_step(const struct replay *r, size_t column, size_t night)
{
    struct step *step = r->latest[column] ? &r->steps.items[r->latest[column] - 1] : NULL;
    return step && step->onset + 1 == night && !r->series.nights[step->onset].is_accepted ? step : NULL;
}

static int direction(const struct replay *r, size_t column, struct level from, struct level to,
                     const struct noise *noise, double total)
{
    double limit = r->series.max_slowdown;
    if (column == WHOLE_RUN && r->series.rules.is_scaled && limit >= 0)
        return (to.cost > from.cost * (1 + limit)) - (to.cost * (1 + limit) < from.cost);
    return direction_of(from, to, noise, r->series.rules.min_change * fabs(total));
}

static void forgive(struct replay *r, struct step *step, size_t night)
{
    struct level cost = replay_cost(r, night, step->column);
    if (direction(r, step->column, step->before, cost, &step->noise, step->total) == step->direction ||
        fabs(cost.cost - step->before.cost) >= fabs(cost.cost - step->after.cost))
        return;
    step->is_outlier = true;
    r->latest[step->column] = step->previous;
    set_mark(r, step->onset, step->column, MARK_OUTLIER);
    struct scatter scatter = {0};
    struct contrast *c = &r->last[step->column];
    c->levels[BASE] = baseline(r, step->column, night, &scatter);
    noise_take_scatter(&c->noise, &scatter);
}

/* A step near the limit of detection can go unseen on its first nights. */
static void find_onset(const struct replay *r, struct step *step)
{
    while (step->onset > 2 && replay_mark(r, step->onset - 1, step->column) == MARK_NONE) {
        struct level cost = replay_cost(r, step->onset - 1, step->column);
        if (step->direction * surprise(step->before, cost, &step->noise) < STILL_VISIBLE ||
            fabs(cost.cost - step->before.cost) <= fabs(cost.cost - step->after.cost))
            return;
        step->before = baseline(r, step->column, --step->onset, &(struct scatter){0});
    }
}

/* Whether the nights from the step's onset on, each by itself, lie visibly on the same side of its
 * old level. */
static bool are_all_visible(const struct replay *r, const struct step *step, int sign)
{
    for (size_t night = step->onset; night <= step->night; night++)
        if (replay_mark(r, night, step->column) != MARK_NONE ||
            sign * surprise(step->before, replay_cost(r, night, step->column), &step->noise) < STILL_VISIBLE)
            return false;
    return true;
}

/* A step that goes unseen on its first night joins the baseline and widens its scatter, and so would hide for
 * good. Hence the last few nights are also judged together, against those before them. Only their sampling
 * error averages out: what else moves a cost, such as a machine's load, may last for days. */
static void judge_together(const struct replay *r, struct step *step)
{
    double growth = step->after.cost - step->before.cost;
    int sign = growth > 0 ? 1 : -1;
    if (r->series.rules.is_exact || step->column < FIRST_FUNCTION ||
        fabs(growth) < r->series.rules.min_change / 2 * fabs(step->total))
        return;
    struct step tried = *step;
    /* The stretches overlap so much that they count as two tests. */
    tried.noise.threshold = sqrt(pow(step->noise.threshold, 2) + 2 * log(2));
    for (size_t count = 2; count <= MOST_NIGHTS_TOGETHER && tried.onset > LEAST_NIGHTS_BEFORE; count++) {
        struct level night = replay_cost(r, --tried.onset, step->column);
        if (sign * (night.cost - step->before.cost) <= 0)
            return;
        tried.after.cost += (night.cost - tried.after.cost) / (double)count;
        tried.after.quantum = fmax(night.quantum, step->after.quantum) / (double)count;
        struct scatter scatter = {0};
        tried.before = baseline(r, step->column, tried.onset, &scatter);
        noise_take_scatter(&tried.noise, &scatter);
        if (direction(r, step->column, tried.before, tried.after, &tried.noise, step->total) == sign &&
            are_all_visible(r, &tried, sign)) {
            tried.direction = sign;
            tried.noise.threshold = step->noise.threshold;
            *step = tried;
            return;
        }
    }
}

static bool judge_column(struct replay *r, size_t column, size_t night, double total)
{
    struct contrast *c = &r->last[column];
    c->levels[NEW] = replay_cost(r, night, column);
    struct step step = {
        column,         night,
        night,          direction(r, column, c->levels[BASE], c->levels[NEW], &c->noise, total),
        false,          c->levels[BASE],
        c->levels[NEW], c->noise,
        total,          r->latest[column]};
    if (!step.direction)
        judge_together(r, &step);
    if (!step.direction)
        return true;
    find_onset(r, &step);
    if (!array_add(&r->steps, step))
        return false;
    r->latest[column] = r->steps.count;
    set_mark(r, step.onset, column, MARK_NEW_LEVEL);
    return true;
}

/* Most functions are too small for a verdict, tonight and throughout the window. Their mean is enough; the
 * others get NAN. */
static void find_small_means(const struct replay *r, size_t night, double *means)
{
    const struct series *s = &r->series;
    size_t first = night > s->window ? night - s->window : 0;
    memset(means, 0, s->width * sizeof *means);
    for (size_t i = first; i <= night; i++) {
        const double *costs = s->nights[i].costs;
        double least = s->rules.min_change / 4 * fabs(costs[WHOLE_RUN]);
        double weight = i < night ? 1 / (r->factors[i] * (double)(night - first)) : 0;
        for (size_t column = 0; column < s->width; column++)
            means[column] += fabs(costs[column]) < least ? costs[column] * weight : NAN;
    }
}

/* Sets each column's baseline, and fills `usual` with the costs that the night's speed is measured against.
 * A step of one night is not yet trusted for that. */
static void expect(struct replay *r, size_t night, struct observation *usual)
{
    find_small_means(r, night, usual->costs);
    usual->costs[WHOLE_RUN] = 0;
    usual->quantum = INFINITY;
    for (size_t i = 0; i < r->series.width; i++) {
        struct contrast *c = &r->last[i];
        struct scatter scatter = {0};
        if (i >= FIRST_FUNCTION && !isnan(usual->costs[i]))
            c->levels[BASE] = (struct level){usual->costs[i], r->last[THE_REST].levels[BASE].quantum,
                                             r->last[THE_REST].levels[BASE].runs};
        else
            c->levels[BASE] = baseline(r, i, night, &scatter);
        noise_take_scatter(&c->noise, &scatter);
        if (i == WHOLE_RUN)
            continue;
        const struct step *pending = pending_step(r, i, night);
        struct level level = pending ? pending->before : c->levels[BASE];
        usual->costs[i] = level.cost;
        usual->costs[WHOLE_RUN] += level.cost;
        usual->quantum = fmin(usual->quantum, level.quantum);
    }
}

/* One night's spread is a rough estimate, so it is never taken as lower than that of most recent nights. */
static double usual_spread(const struct replay *r, size_t night)
{
    double spreads[SPREADS_KEPT];
    size_t count = night < SPREADS_KEPT ? night : SPREADS_KEPT;
    memcpy(spreads, r->spreads + night - count, count * sizeof *spreads);
    return count > 4 ? quantile(spreads, count, 0.75) : 0;
}

static bool judge_night(struct replay *r, size_t night, struct observation usual)
{
    const struct series *s = &r->series;
    struct speed speed;
    expect(r, night, &usual);
    if (!speed_between(usual, s->nights[night], s->width, &s->rules, &speed))
        return false;
    r->factors[night] = speed.factor;
    r->spreads[night] = speed.spread;
    double runs = (double)(night < s->window ? night : s->window), total = usual.costs[WHOLE_RUN];
    struct noise noise = {
        noise_threshold(s->width + s->unlisted - FIRST_FUNCTION, &s->rules), speed.variance,
        fmax(fmax(speed.spread, usual_spread(r, night)) / (1 + 1 / runs), noise_floor(&s->rules, runs - 1))};
    for (size_t i = 0; i < s->width; i++) {
        struct noise *own = &r->last[i].noise;
        bool is_machine = i == WHOLE_RUN && s->rules.is_scaled;
        *own = (struct noise){noise.threshold, is_machine ? 0 : noise.scale,
                              is_machine ? MACHINE_VARIANCE : noise.common, own->own, own->freedom};
        struct step *pending = pending_step(r, i, night);
        if (pending)
            forgive(r, pending, night);
        if (i != THE_REST && !judge_column(r, i, night, total))
            return false;
    }
    struct level tonight = replay_cost(r, night, THE_REST);
    r->detectable = detectable_share(
        (struct level){total, r->last[THE_REST].levels[BASE].quantum, r->last[THE_REST].levels[BASE].runs},
        tonight, noise, &s->rules);
    return true;
}

bool replay_series(const struct series *series, struct replay *out)
{
    size_t width = series->width;
    *out = (struct replay){
        .series = *series,
        .latest = calloc(width, sizeof *out->latest),
        .marks = calloc(series->count, width),
        .factors = calloc(series->count, sizeof *out->factors),
        .spreads = calloc(series->count, sizeof *out->spreads),
        .last = calloc(width, sizeof *out->last),
        .detectable = 1,
        .room = calloc(series->count, sizeof *out->room),
    };
    struct observation usual = {calloc(width, sizeof *usual.costs)};
    bool ok =
        out->latest && out->marks && out->factors && out->spreads && out->last && out->room && usual.costs;
    for (size_t night = 0; ok && night < series->count; night++) {
        out->factors[night] = 1;
        ok = night == 0 || judge_night(out, night, usual);
        for (size_t i = 0; series->nights[night].is_accepted && i < width; i++)
            set_mark(out, night, i, MARK_NEW_LEVEL);
    }
    free(usual.costs);
    return ok;
}

bool replay_is_open(const struct replay *r, const struct step *step)
{
    if (step->direction < 0 || step->is_outlier)
        return false;
    for (size_t night = step->onset; night < r->series.count; night++)
        if (r->series.nights[night].is_accepted)
            return false;
    for (const struct step *later = NULL; (later = replay_step_before(r, step->column, later)) != step;)
        if (later->direction < 0 &&
            direction(r, step->column, step->before, later->after, &step->noise, step->total) <= 0)
            return false;
    /* The cost can also have come down in steps too small to see. */
    struct level now = baseline(r, step->column, r->series.count, &(struct scatter){0});
    if (now.cost - step->before.cost >= STILL_VISIBLE * (step->after.cost - step->before.cost))
        return true;
    return direction(r, step->column, step->before, now, &step->noise, step->total) > 0;
}

double replay_measured(const struct replay *r, size_t column, size_t first, size_t end)
{
    double sum = 0, count = 0;
    for (size_t night = first; night < end; night++) {
        bool counts = replay_mark(r, night, column) != MARK_OUTLIER || end - first == 1;
        sum += counts ? r->series.nights[night].costs[column] : 0;
        count += counts;
    }
    return count > 0 ? sum / count : 0;
}

size_t replay_level_start(const struct replay *r, size_t column, size_t night)
{
    for (size_t seen = 0; night > 0 && seen < r->series.window;) {
        enum mark mark = replay_mark(r, --night, column);
        if (mark == MARK_NEW_LEVEL)
            break;
        seen += mark != MARK_OUTLIER;
    }
    return night;
}

void replay_free(struct replay *r)
{
    free(r->steps.items);
    free(r->latest);
    free(r->marks);
    free(r->factors);
    free(r->spreads);
    free(r->last);
    free(r->room);
}
