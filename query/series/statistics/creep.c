/* Changes that only a whole level shows: a slope, or a step too small for its first nights to prove. */
#include "query/series/statistics/replay.h"

#include <math.h>

/* A slope has one more parameter than a step, and its ends are picked from many. So it must leave this many
 * residual variances less. Noise gives a true step that much about once in a thousand times. */
#define SLOPE_MUST_GAIN 8.0

enum { LEAST_RAMP = 3, RAMP_GRID = 24 };

/* Flat up to point `from`, straight to point `to`, then flat. */
struct ramp {
    size_t from, to;
    double residuals; /* the sum of squares that it leaves */
};

/* The points from `first` to before `end`. */
struct stretch {
    const struct point *points;
    size_t first, end;
};

static double squares_of(struct stretch in)
{
    const struct point *first = &in.points[in.first], *end = &in.points[in.end];
    double roots = end->roots - first->roots;
    return end->squares - first->squares - roots * roots / (double)(in.end - in.first);
}

static struct ramp fit(struct stretch in, size_t from, size_t to)
{
    const struct point *p = in.points;
    double count = (double)(in.end - in.first), span = (double)(to - from), after = (double)(in.end - to);
    double shape = after + (span - 1) / 2, shape_squares = after + (span - 1) * (2 * span - 1) / (6 * span);
    double products =
        p[in.end].roots - p[to].roots +
        (p[to].moments - p[from].moments - (double)from * (p[to].roots - p[from].roots)) / span -
        shape * (p[in.end].roots - p[in.first].roots) / count;
    double leverage = shape_squares - shape * shape / count; /* the sum of squares of its shape */
    return (struct ramp){from, to, fmax(0, squares_of(in) - products * products / leverage)};
}

static struct ramp better(struct ramp a, struct ramp b)
{
    return b.residuals < a.residuals ? b : a;
}

static struct ramp best_step(struct stretch in, size_t flat)
{
    struct ramp best = {.residuals = INFINITY};
    for (size_t to = in.first + flat; to + flat <= in.end; to++)
        best = better(best, fit(in, to - 1, to));
    return best;
}

static struct ramp best_slope(struct stretch in)
{
    struct ramp best = {.residuals = INFINITY};
    size_t stride = 1 + (in.end - in.first) / RAMP_GRID;
    for (size_t from = in.first; from < in.end; from += stride)
        for (size_t back = 1; from + LEAST_RAMP + back <= in.end; back += stride)
            best = better(best, fit(in, from, in.end - back));
    return best;
}

/* Whether the slope leaves clearly less than `other`. The usual noise is 1, and a few points may show less by
 * luck. */
static bool slope_wins(struct stretch in, struct ramp slope, double other)
{
    return in.end - in.first > LEAST_RAMP + 2 &&
           other - slope.residuals >
               SLOPE_MUST_GAIN * fmax(1, slope.residuals / (double)(in.end - in.first - 3));
}

static struct stretch stretch_of(const struct replay *r, size_t column, size_t first, size_t end)
{
    return (struct stretch){r->points, 0, list_points(r, column, first, end)};
}

/* The new level of a slope that goes on is its last few nights. */
static void end_at(const struct replay *r, struct step *step, struct stretch in, size_t to)
{
    size_t last = to + LEAST_FLAT <= in.end ? to : in.end - LEAST_FLAT;
    step->until = in.points[last].night > step->onset ? in.points[last].night : step->onset;
    step->end = in.points[in.end - last > r->rules->window ? last + r->rules->window : in.end].night;
}

/* The noise is what lies around the slope, and before it. */
static void measure_slope(const struct replay *r, struct step *step, struct stretch in, struct ramp slope)
{
    size_t start = in.points[in.first].night;
    step->onset = in.points[slope.from + 1].night;
    step->is_creep = true;
    end_at(r, step, in, slope.to);
    step_measure(r, step);
    struct level all = level_over(r, step->column, start, r->count);
    struct noise *noise = &step->test.noise;
    double quantum = all.quantum * all.nights,
           unit = (quantum + r->paces[r->count - 1].usual * fabs(all.cost)) / 4;
    *noise = noise_before(r, step->column, start, step->direction);
    noise->count -= noise->count == MOST_SCATTERS;
    noise_add(noise, (struct scatter){all.cost, quantum, slope.residuals * unit, all.nights - 3});
}

/* Makes the step creep that ends there, if that takes it further. */
static bool carry_on(const struct replay *r, struct step *step, struct stretch in, size_t to)
{
    struct step longer = *step;
    end_at(r, &longer, in, to);
    longer.test.after = level_over(r, step->column, longer.until, longer.end);
    longer.is_creep = true;
    if (step->direction * (longer.test.after.cost - step->test.after.cost) <= 0)
        return false;
    *step = longer;
    return true;
}

static bool is_decided(const struct replay *r, size_t column, size_t first)
{
    for (size_t night = first; night < r->count; night++)
        if (*replay_mark(r, night, column) & MARK_DECIDED)
            return true;
    return false;
}

/* Makes the step more of the column's last one, if one slope fits both no worse than they fit apart. */
static bool continues_last(struct replay *r, const struct step *step)
{
    struct step *last = replay_step(r, r->tracks[step->column].latest);
    if (!last || last->direction != step->direction || is_decided(r, step->column, last->onset) ||
        (!last->is_creep && step->onset + 1 == r->count))
        return false;
    struct stretch all = stretch_of(r, step->column, last->first, r->count), early = all, late = all;
    while (early.end > 1 && all.points[early.end - 1].night >= step->onset)
        early.end--;
    late.first = early.end;
    struct ramp slope = best_slope(all);
    double apart = better(best_step(early, 1), best_slope(early)).residuals +
                   fmin(squares_of(late), step->is_creep ? best_slope(late).residuals : INFINITY);
    if (isinf(slope.residuals) || all.points[slope.to].night < step->onset ||
        slope.residuals - apart >
            SLOPE_MUST_GAIN * (last->is_creep ? 2 : 1) * fmax(1, apart / fmax(1, (double)all.end - 5)))
        return false;
    if (!carry_on(r, last, all, slope.to))
        return false;
    *replay_mark(r, last->until, step->column) |= MARK_LEVEL;
    track_rebuild(r, step->column);
    return true;
}

bool add_step_or_creep(struct replay *r, struct step step)
{
    if (!step.is_creep && !step.is_dated && r->count - step.onset >= LEAST_RAMP) {
        struct stretch in = stretch_of(r, step.column, step.first, r->count);
        struct ramp slope = best_slope(in);
        struct step crept = step;
        if (slope_wins(in, slope, best_step(in, 1).residuals)) {
            measure_slope(r, &crept, in, slope);
            step = crept.direction == step.direction ? crept : step;
        }
    }
    return (!step.is_dated && continues_last(r, &step)) || step_add(r, step, step.until);
}

bool seek_creep(struct replay *r, size_t column)
{
    struct stretch in = stretch_of(r, column, r->tracks[column].start, r->count);
    struct ramp ramp = best_step(in, LEAST_FLAT), slope = best_slope(in);
    struct step step = {column};
    if (isinf(ramp.residuals))
        return true;
    if (slope_wins(in, slope, ramp.residuals)) {
        measure_slope(r, &step, in, slope);
    } else {
        step.onset = in.points[ramp.to].night;
        end_at(r, &step, in, ramp.to);
        step_measure(r, &step);
    }
    bool holds = test_direction(&step.test);
    if (holds && !step_holds_against_peers(r, &step, &holds))
        return false;
    return !holds || continues_last(r, &step) || step_add(r, step, step.until);
}

void finish_creep(struct replay *r, struct step *step)
{
    size_t end = step->until + 1;
    while (end < r->count && !(*replay_mark(r, end, step->column) & MARK_LEVEL))
        end++;
    struct stretch in = stretch_of(r, step->column, step->first, end);
    struct ramp slope = best_slope(in);
    if (!isinf(slope.residuals) && in.points[slope.to].night > step->until)
        carry_on(r, step, in, slope.to);
}
