/* The levels of a column, and the tests between them. */
#include "query/series/statistics/replay.h"

#include <math.h>
#include <string.h>

/* What moves a function's time for a night, such as the machine's load, often lasts, and a collector or a
 * lock gets its samples in bursts. So this much of the noise is taken not to average out over nights in a
 * row. It is less for memory, and for a case, whose noise is mostly where one process lay in memory. */
#define PERSISTENCE_OF_TIME 0.3
#define PERSISTENCE_OTHERWISE 0.05

/* A collector, a scheduler and the kernel follow the machine's load for weeks on end, by about this much. */
#define SYSTEM_VARIANCE (0.25 * 0.25)

/* The v of machines, until a series shows its own. */
#define MACHINE_VARIANCE (0.04 * 0.04)

/* A series in which a cost has lately leapt and come back has longer tails than the model. Each such night
 * lowers the bar for what a single night can prove. A second night proves it as before. */
#define BAR_AFTER_AN_ODD_NIGHT 0.03
enum { NIGHTS_OF_WARINESS = 60, MOST_ODD_NIGHTS = 3 };

enum { WINDOWS_OF_NOISE = 3, LEAST_NIGHTS_OF_NOISE = 10 };

static double quantum_of(const struct replay *r, size_t night, size_t column)
{
    return r->paces[night].quantum * (replay_is_machine(r, column) ? r->paces[night].factor : 1);
}

struct level level_over(const struct replay *r, size_t column, size_t first, size_t end)
{
    struct level sum = {0};
    for (size_t night = first; night < end; night++) {
        if (!replay_counts(r, night, column))
            continue;
        sum.cost += replay_cost(r, night, column);
        sum.quantum += quantum_of(r, night, column);
        sum.unrest += r->paces[night].unrest;
        sum.nights++;
    }
    double n = fmax(sum.nights, 1);
    return (struct level){sum.cost / n, sum.quantum / (n * n), sum.nights, sum.unrest / (n * n)};
}

size_t window_start(const struct replay *r, size_t column, size_t end)
{
    size_t window = r->rules->is_exact ? 1 : r->rules->window, start = end;
    for (size_t seen = 0; end > 0 && seen < window;) {
        if (replay_counts(r, --end, column)) {
            seen++;
            start = end;
        }
        if (seen && *replay_mark(r, end, column) & MARK_LEVEL)
            break;
    }
    return start;
}

/* An outlier shows what the noise can do in its own direction. But one is forgiven, or a single bad night
 * would blind the column for a month. */
static struct scatter scatter_over(const struct replay *r, size_t column, size_t first, size_t end,
                                   int direction, double *forgiven)
{
    struct level level = level_over(r, column, first, end);
    struct scatter scatter = {level.cost, level.quantum * level.nights, 0, level.nights - 1};
    double centre = root_of(level.cost, scatter.quantum), sum = 0;
    for (size_t night = first; level.nights > 0 && night < end; night++) {
        unsigned char mark = *replay_mark(r, night, column);
        double distance = root_of(replay_cost(r, night, column), scatter.quantum) - centre;
        if (replay_counts(r, night, column)) {
            sum += distance;
            scatter.squares += distance * distance;
        } else if (mark & MARK_OUTLIER && direction * distance > 0) {
            scatter.squares += fmin(distance * distance, *forgiven);
            *forgiven = fmax(distance * distance, *forgiven);
        }
    }
    scatter.squares = fmax(0, scatter.squares - sum * sum / fmax(level.nights, 1));
    return scatter;
}

struct noise noise_before(const struct replay *r, size_t column, size_t end, int direction)
{
    struct noise noise = {replay_is_machine(r, column) ? MACHINE_VARIANCE : r->paces[r->count - 1].usual};
    noise.alike = column < r->grid->items ? r->paces[r->count - 1].alike : 0;
    size_t most = WINDOWS_OF_NOISE * r->rules->window, start = end;
    most = most > LEAST_NIGHTS_OF_NOISE ? most : LEAST_NIGHTS_OF_NOISE;
    double forgiven = 0;
    for (size_t seen = 1; start > 0 && seen <= most; seen++) {
        if (--start && seen < most && !(*replay_mark(r, start, column) & MARK_LEVEL))
            continue;
        noise_add(&noise, scatter_over(r, column, start, end, direction, &forgiven));
        end = start;
    }
    return noise;
}

/* What the nights of a level are worth, given that they come in a row. */
static struct level in_a_row(const struct rules *rules, struct level level)
{
    double persistence = rules->is_scaled && !rules->of_cases ? PERSISTENCE_OF_TIME : PERSISTENCE_OTHERWISE;
    double loss = 1 + persistence * (level.nights - 1);
    return (struct level){level.cost, level.quantum * loss, level.nights / loss, level.unrest};
}

/* The median of the last three nights, so that one odd night does not set it. */
static double usual_before(const struct replay *r, size_t night, bool of_least)
{
    double last[3];
    size_t count = r->rules->is_exact || night < COUNT_OF(last) ? 1 : COUNT_OF(last);
    for (size_t i = 0; i < count; i++)
        last[i] = of_least ? r->paces[night - 1 - i].least : fabs(r->paces[night - 1 - i].basis);
    return quantile(last, count, 0.5);
}

double step_basis(const struct replay *r, const struct step *step)
{
    return r->rules->of_cases || replay_is_machine(r, step->column) ? fabs(step->test.before.cost)
                                                                    : usual_before(r, step->onset, false);
}

static size_t count_odd_nights(const struct replay *r)
{
    size_t count = 0, last = SIZE_MAX;
    for (size_t i = r->steps.count; i-- > 0 && count < MOST_ODD_NIGHTS;) {
        const struct step *step = &r->steps.items[i];
        if (step->proven + NIGHTS_OF_WARINESS < r->count)
            break;
        if (step->standing == STANDING_OUTLIER && step->direction > 0 && step->onset &&
            step->proven != last) {
            last = step->proven;
            count++;
        }
    }
    return count;
}

static void set_limits(const struct replay *r, struct step *step, bool is_hindsight)
{
    struct test *test = &step->test;
    bool is_group = step->column >= r->grid->items;
    test_set_bar(test, r->rules, r->paces[r->count - 1].tests[is_group], is_group, is_hindsight);
    if (!is_hindsight && !r->rules->is_exact)
        test->bar *= pow(BAR_AFTER_AN_ODD_NIGHT, (double)count_odd_nights(r));
    struct subject subject = r->grid->columns.items[step->column].subject;
    if (is_hindsight && r->rules->is_scaled && subject.extent <= EXTENT_SUBTREE &&
        r->grid->nights->items.items[subject.number].owner == OWNER_SYSTEM)
        test->after.unrest += SYSTEM_VARIANCE;
    /* It is a share of the run in which the column costs less, so a fall is as large as the rise that it
     * undoes. */
    double lower = fmin(fabs(test->before.cost), fabs(test->after.cost));
    test->least = r->rules->of_cases    ? r->rules->min_change * lower
                  : step->direction > 0 ? usual_before(r, step->onset, true)
                                        : r->paces[step->until].least;
    test->least *= least_of_groups(r->rules, subject.extent);
    if (replay_is_machine(r, step->column) && r->rules->max_slowdown >= 0) /* The user says what is noise. */
        *test = (struct test){{test->before.cost, .nights = 1},
                              {test->after.cost, .nights = 1},
                              .bar = test->bar,
                              .least = r->rules->max_slowdown * lower * (1 + 1e-9)};
}

void step_measure(const struct replay *r, struct step *step)
{
    struct test *test = &step->test;
    step->first = window_start(r, step->column, step->onset);
    test->before = level_over(r, step->column, step->first, step->onset);
    test->after = level_over(r, step->column, step->until, step->end);
    step->direction = test->after.cost > test->before.cost ? 1 : -1;
    test->noise =
        r->rules->is_exact ? (struct noise){0} : noise_before(r, step->column, step->onset, step->direction);
    bool is_hindsight = test->after.nights > 1;
    if (is_hindsight && !r->rules->is_exact)
        noise_add(&test->noise, scatter_over(r, step->column, step->until, step->end, 0, &(double){0}));
    test->after = in_a_row(r->rules, test->after);
    set_limits(r, step, is_hindsight);
}

static struct sighting sight(const struct replay *r, size_t first, size_t end, double *means)
{
    struct level whole = {0, 0, (double)(end - first)};
    memset(means, 0, r->grid->items * sizeof *means);
    for (size_t night = first; night < end; night++) {
        double weight = 1 / (r->paces[night].factor * whole.nights);
        for (size_t i = 0; i < r->grid->items; i++)
            means[i] += grid_row(r->grid, night)[i] * weight;
        whole.cost += r->grid->nights->all.items[night].whole * weight;
        whole.quantum += r->paces[night].quantum / (whole.nights * whole.nights);
    }
    return (struct sighting){means, whole};
}

bool step_holds_against_peers(const struct replay *r, const struct step *step, bool *holds)
{
    struct test test = step->test;
    if ((*holds = !r->rules->is_scaled || replay_is_machine(r, step->column)))
        return true;
    struct sighting before = sight(r, step->first, step->onset, r->room),
                    after = sight(r, step->until, step->end, r->room + r->grid->items);
    struct speed speed;
    if (!speed_between(r->grid, before, after, test.noise.usual, &speed))
        return false;
    test.after.cost /= speed.factor;
    test.after.unrest += fmax(0, speed.spread * (1 / before.whole.nights + 1 / after.whole.nights) -
                                     test.noise.usual * (1 / test.before.nights + 1 / test.after.nights));
    *holds = test_direction(&test) == step->direction;
    return true;
}

bool step_add(struct replay *r, struct step step, size_t start)
{
    step.proven = r->count - 1;
    step.previous = r->tracks[step.column].latest;
    struct step *last = replay_step(r, step.previous);
    if (step.previous && last->end > step.onset && last->until < step.onset) {
        last->end = step.onset;
        last->test.after.cost = level_over(r, last->column, last->until, last->end).cost;
    }
    /* One that was given up and is proven again has raised its alarm. */
    size_t number = r->steps.count;
    for (; number > step.previous; number--) {
        const struct step *earlier = replay_step(r, number);
        if (earlier->column == step.column && earlier->standing == STANDING_DISSOLVED &&
            earlier->direction == step.direction && earlier->proven >= step.onset)
            break;
    }
    if (number > step.previous) {
        step.proven = replay_step(r, number)->proven;
        step.standing = STANDING_CONFIRMED;
        *replay_step(r, number) = step;
    } else if (!array_add(&r->steps, step)) {
        return false;
    }
    r->tracks[step.column].latest = number > step.previous ? number : r->steps.count;
    *replay_mark(r, start, step.column) |= MARK_LEVEL;
    track_rebuild(r, step.column);
    return true;
}

void track_rebuild(struct replay *r, size_t column)
{
    struct track *t = &r->tracks[column];
    for (t->start = r->count - 1; t->start && !(*replay_mark(r, t->start, column) & MARK_LEVEL);)
        t->start--;
    t->oldest = window_start(r, column, r->count);
    struct level level = level_over(r, column, t->oldest, r->count);
    t->count = (size_t)level.nights;
    t->mean = level.cost;
    t->sum = level.cost * level.nights;
    t->leaning[0] = t->leaning[1] = t->tried_drift = 0;
    t->nights = 0;
    double anchor = 0;
    for (size_t night = t->start; night < r->count; night++) {
        if (replay_counts(r, night, column) && t->nights++ < (r->rules->is_exact ? 1 : r->rules->window))
            t->anchors[1] = (anchor += replay_cost(r, night, column)) / (double)t->nights;
        t->anchors[0] = t->nights <= LEAST_FLAT ? t->anchors[1] : t->anchors[0];
    }
}

bool has_returned(struct test step, struct level later)
{
    double growth = step.after.cost - step.before.cost;
    step.after = later;
    return (later.cost - step.before.cost) / growth < 0.5 && growth * test_direction(&step) <= 0;
}

size_t list_points(const struct replay *r, size_t column, size_t first, size_t end)
{
    const struct pace *pace = &r->paces[r->count - 1];
    /* Two equal sides, so that their variances add up to one night's. */
    struct level from = level_over(r, column, first, end);
    from = (struct level){from.cost, from.quantum * from.nights / 2, 2};
    struct point *p = r->points;
    *p = (struct point){0};
    for (size_t night = first; night < end; night++) {
        if (!replay_counts(r, night, column))
            continue;
        struct level to = {replay_cost(r, night, column), from.quantum, 2};
        double root = deviate_between(from, to, pace->usual);
        p->night = night;
        p[1] = (struct point){end, p->roots + root, p->moments + (double)(p - r->points) * root,
                              p->squares + root * root};
        p++;
    }
    return (size_t)(p - r->points);
}
