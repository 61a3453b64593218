#include "query/regress/statistics/hindsight.h"

#include <math.h>

/* A machine's load shifts the functions' shares for days on end, and more nights do not average that away. */
#define LASTING_VARIANCE (0.03 * 0.03)

enum { LEAST_FLAT = 3, LEAST_RAMP = 3, RAMP_GRID = 32 };

/* A night that is no outlier. */
struct point {
    size_t night;
    double roots, moments, squares,
        quanta; /* sums over the points before it; `moments` of index times root */
};

struct stretch {
    size_t first, end;
};

struct search {
    const struct replay *replay;
    size_t column;
    struct point *points; /* and one more for the last sums */
    size_t count;
    ARRAY(struct stretch) waiting;
    struct changes *out;
};

/* Flat up to point `from`, straight to point `to`, then flat. */
struct ramp {
    size_t from, to;
    double start, rise;         /* in square roots */
    double leverage, explained; /* sums of squares: of the shape, and of the roots that it accounts for */
};

static void list_points(struct search *s)
{
    for (size_t night = 0; night < s->replay->series.count; night++) {
        if (replay_mark(s->replay, night, s->column) == MARK_OUTLIER)
            continue;
        struct level level = replay_cost(s->replay, night, s->column);
        struct point *p = &s->points[s->count];
        double root = copysign(sqrt(fabs(level.cost) + 0.375 * level.quantum), level.cost);
        p->night = night;
        p[1] = (struct point){night + 1, p->roots + root, p->moments + (double)s->count * root,
                              p->squares + root * root, p->quanta + level.quantum};
        s->count++;
    }
}

static struct ramp fit(const struct search *s, struct stretch in, size_t from, size_t to)
{
    const struct point *p = s->points;
    double count = (double)(in.end - in.first), span = (double)(to - from), after = (double)(in.end - to);
    double shape = after + (span - 1) / 2, shape_squares = after + (span - 1) * (2 * span - 1) / (6 * span);
    double roots = p[in.end].roots - p[in.first].roots;
    double products = p[in.end].roots - p[to].roots +
                      (p[to].moments - p[from].moments - (double)from * (p[to].roots - p[from].roots)) / span;
    struct ramp ramp = {from, to, .leverage = shape_squares - shape * shape / count};
    ramp.rise = (products - shape * roots / count) / ramp.leverage;
    ramp.start = (roots - ramp.rise * shape) / count;
    ramp.explained = ramp.rise * ramp.rise * ramp.leverage;
    return ramp;
}

static double unexplained(const struct search *s, struct stretch in, const struct ramp *ramp)
{
    const struct point *first = &s->points[in.first], *end = &s->points[in.end];
    double roots = end->roots - first->roots;
    return fmax(0, end->squares - first->squares - roots * roots / (double)(in.end - in.first) -
                       ramp->explained);
}

/* A step, unless a slope fits clearly better. */
static struct ramp best_fit(const struct search *s, struct stretch in)
{
    struct ramp step = {.explained = -1}, slope = step;
    size_t count = in.end - in.first, stride = 1 + count / RAMP_GRID;
    for (size_t to = in.first + LEAST_FLAT; to + LEAST_FLAT <= in.end; to++) {
        struct ramp tried = fit(s, in, to - 1, to);
        step = tried.explained > step.explained ? tried : step;
    }
    for (size_t from = in.first; from < in.end; from += stride) {
        for (size_t back = 1; from + LEAST_RAMP + back <= in.end; back += stride) {
            struct ramp tried = fit(s, in, from, in.end - back);
            slope = tried.explained > slope.explained ? tried : slope;
        }
    }
    return slope.explained - step.explained > 3 * unexplained(s, in, &slope) / (double)(count - 2) ? slope
                                                                                                   : step;
}

static double total_at(const struct search *s, size_t night)
{
    const struct replay *r = s->replay;
    return fabs(r->series.nights[night].costs[WHOLE_RUN]) / (s->column == WHOLE_RUN ? 1 : r->factors[night]);
}

/* The ramp's growth if it is beyond chance, else 0. Every place where it could lie counts as a test. */
static double proven_growth(const struct search *s, struct stretch in, const struct ramp *ramp)
{
    const struct series *series = &s->replay->series;
    double count = (double)(in.end - in.first), runs = 2 * ramp->leverage;
    double quantum = (s->points[in.end].quanta - s->points[in.first].quanta) / count,
           end = ramp->start + ramp->rise;
    struct level from = {ramp->start * fabs(ramp->start) - 0.375 * quantum, quantum / runs, runs};
    struct level to = {end * fabs(end) - 0.375 * quantum, quantum / runs, runs};
    double threshold = noise_threshold(series->width - FIRST_FUNCTION, &series->rules);
    struct noise noise = {sqrt(threshold * threshold + 2 * log(count)),
                          series->rules.is_exact ? 0 : LASTING_VARIANCE,
                          s->replay->last[s->column].noise.common};
    noise_take_scatter(&noise,
                       &(struct scatter){unexplained(s, in, ramp), quantum / 4 * (count - 2), count - 2});
    double least = series->rules.min_change * total_at(s, s->points[ramp->from].night);
    return direction_of(from, to, &noise, least) ? to.cost - from.cost : 0;
}

static bool add_change(struct search *s, struct stretch in, const struct ramp *ramp, double growth)
{
    const struct point *p = s->points;
    size_t window = s->replay->series.window;
    size_t first = ramp->from - in.first >= window ? ramp->from + 1 - window : in.first;
    size_t last = in.end - ramp->to > window ? ramp->to + window - 1 : in.end - 1;
    double total = total_at(s, p[ramp->from].night);
    return array_add(
        &s->out->all,
        (struct change){s->column, p[ramp->from + 1].night, p[ramp->to].night,
                        ramp->to == ramp->from + 1 ? SHAPE_STEP : SHAPE_CREEP,
                        replay_measured(s->replay, s->column, p[first].night, p[ramp->from].night + 1),
                        replay_measured(s->replay, s->column, p[ramp->to].night, p[last].night + 1),
                        total > 0 ? growth / total : copysign(1, growth)});
}

static bool search_stretch(struct search *s, struct stretch whole)
{
    bool ok = array_add(&s->waiting, whole);
    while (ok && s->waiting.count) {
        struct stretch in = s->waiting.items[--s->waiting.count];
        if (in.end - in.first < 2 * (size_t)LEAST_FLAT)
            continue;
        struct ramp ramp = best_fit(s, in);
        double growth = proven_growth(s, in, &ramp);
        ok = growth == 0 || (add_change(s, in, &ramp, growth) &&
                             array_add(&s->waiting, (struct stretch){in.first, ramp.from + 1}) &&
                             array_add(&s->waiting, (struct stretch){ramp.to, in.end}));
    }
    return ok;
}

static struct level level_of(const struct search *s, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        s->replay->room[i - first] = replay_cost(s->replay, s->points[i].night, s->column);
    return scatter_add(&(struct scatter){0}, s->replay->room, end - first, true);
}

/* The growth at a step that the replay saw, if the nights after it bear it out; else 0. */
static double lasting_growth(const struct search *s, const struct step *step, size_t at, size_t end)
{
    const struct series *series = &s->replay->series;
    struct level after = level_of(s, at, end - at > series->window ? at + series->window : end);
    return direction_of(step->before, after, &step->noise, series->rules.min_change * fabs(step->total)) ==
                   step->direction
               ? after.cost - step->before.cost
               : 0;
}

static size_t point_of(const struct search *s, size_t night, size_t end)
{
    while (end > 0 && s->points[end - 1].night >= night)
        end--;
    return end;
}

static bool add_outlier(struct search *s, size_t night, struct level usual, size_t first, size_t end)
{
    double growth = replay_cost(s->replay, night, s->column).cost - usual.cost, total = total_at(s, first);
    return array_add(&s->out->all, (struct change){s->column, night, night, SHAPE_OUTLIER,
                                                   replay_measured(s->replay, s->column, first, end),
                                                   s->replay->series.nights[night].costs[s->column],
                                                   total > 0 ? growth / total : copysign(1, growth)});
}

static bool search_between_steps(struct search *s)
{
    const struct replay *r = s->replay;
    size_t end = s->count;
    bool ok = true;
    for (const struct step *step = NULL; ok && (step = replay_step_before(r, s->column, step));) {
        size_t at = point_of(s, step->onset, end);
        double growth = at > 0 && at < end ? lasting_growth(s, step, at, end) : 0;
        if (growth == 0)
            continue;
        struct stretch around = {point_of(s, replay_level_start(r, s->column, step->onset), at), end};
        /* A first night that no other agrees with was the odd one. */
        if (at == 1 && end > 2 && !r->series.rules.is_exact)
            ok = add_outlier(s, 0, step->after, step->onset, step->onset + 2);
        else
            ok = add_change(s, around, &(struct ramp){at - 1, at}, growth);
        ok = ok && search_stretch(s, (struct stretch){at, end});
        end = at;
    }
    return ok && search_stretch(s, (struct stretch){0, end});
}

static bool can_matter(const struct search *s)
{
    const struct series *series = &s->replay->series;
    for (size_t night = 0; night < series->count; night++) {
        const double *costs = series->nights[night].costs;
        if (fabs(costs[s->column]) >= series->rules.min_change / 4 * fabs(costs[WHOLE_RUN]))
            return true;
    }
    return false;
}

bool find_changes(const struct replay *r, size_t column, struct changes *out)
{
    struct search s = {r, column, .out = out};
    if (column == THE_REST || !can_matter(&s))
        return true;
    if (!(s.points = calloc(r->series.count + 1, sizeof *s.points)))
        return false;
    list_points(&s);
    bool ok = search_between_steps(&s);
    for (size_t i = 0; ok && i < r->steps.count; i++) {
        const struct step *step = &r->steps.items[i];
        if (step->column == column && step->is_outlier)
            ok = add_outlier(&s, step->onset, step->before, replay_level_start(r, column, step->onset),
                             step->onset);
    }
    free(s.points);
    free(s.waiting.items);
    return ok;
}
