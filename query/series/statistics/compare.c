#include "query/series/statistics/compare.h"

#include "query/series/statistics/speed.h"

#include <math.h>

/* With one run a side nothing shows how noisy each function is, so the usual v is taken as at least this. */
#define LEAST_USUAL (0.02 * 0.02)

static size_t first_of(const struct comparison *c, enum side side)
{
    return side == NEW ? c->counts[BASE] : 0;
}

static struct sighting sight_side(const struct grid *grid, const struct comparison *c, enum side side,
                                  double *means)
{
    struct level whole = {0, 0, (double)c->counts[side]};
    for (size_t run = first_of(c, side); run < first_of(c, side) + c->counts[side]; run++) {
        for (size_t i = 0; i < grid->items; i++)
            means[i] += grid_row(grid, run)[i] / whole.nights;
        whole.cost += grid->nights->all.items[run].whole / whole.nights;
        whole.quantum += c->quanta[run] / (whole.nights * whole.nights);
    }
    return (struct sighting){means, whole};
}

static bool find_factors(const struct grid *grid, struct comparison *c, double *room)
{
    struct sighting sides[SIDES] = {sight_side(grid, c, BASE, room),
                                    sight_side(grid, c, NEW, room + grid->items)};
    struct speed between;
    if (!speed_between(grid, sides[BASE], sides[NEW], 0, &between))
        return false;
    for (size_t run = 0; run < grid->nights->all.count; run++) {
        enum side side = run < c->counts[BASE] ? BASE : NEW;
        struct sighting seen = {grid_row(grid, run), {grid->nights->all.items[run].whole, c->quanta[run], 1}};
        struct speed within = {.factor = 1};
        if (c->counts[side] > 1 && !speed_between(grid, sides[side], seen, between.spread, &within))
            return false;
        c->factors[run] = within.factor * (side == NEW ? between.factor : 1);
    }
    double least = LEAST_USUAL / sqrt((double)grid->nights->all.count - 1);
    c->scale = between.factor;
    c->unrest = between.variance / 2;
    c->usual = grid->nights->rules.is_exact ? 0 : fmax(least, between.precision > 0 ? between.spread : 0);
    return true;
}

/* Repetitions show the grain. Without them the two runs must, and there it takes real changes for noise: so a
 * period, if there is one, gives way only to what goes both ways. */
static bool find_grain(const struct nights *nights, const struct comparison *c, double *out)
{
    struct grain_room *room = calloc(nights->items.count + 1, sizeof *room);
    double pairs = fmax(1, (double)nights->all.count - SIDES);
    *out = 0;
    for (size_t run = 1; room && run < nights->all.count; run++) {
        if (run == c->counts[BASE] && nights->all.count > SIDES)
            continue;
        struct grain grain = grain_between(nights, run - 1, run, c->factors[run] / c->factors[run - 1], room);
        *out += (nights->all.count > SIDES            ? grain.all
                 : nights->all.items[run].period <= 0 ? grain.others
                                                      : grain.balanced) /
                c->factors[run] / pairs;
    }
    free(room);
    return room != NULL;
}

static void set_quanta(const struct nights *nights, struct comparison *c, double grain)
{
    for (size_t run = 0; run < nights->all.count; run++)
        c->quanta[run] = night_quantum(&nights->rules, &nights->all.items[run], grain * c->factors[run]);
}

bool compare_speeds(const struct nights *nights, struct comparison *c)
{
    struct grid grid;
    bool ok = grid_make(nights, false, &grid);
    double *room = calloc(4 * grid.items + 1, sizeof *room), grain = 0;
    c->factors = calloc(nights->all.count, sizeof *c->factors);
    c->quanta = calloc(nights->all.count, sizeof *c->quanta);
    if ((ok = ok && room && c->factors && c->quanta))
        set_quanta(nights, c, 0);
    /* The speeds and the grain each need the other. */
    ok = ok && find_factors(&grid, c, room) && (nights->rules.is_exact || find_grain(nights, c, &grain));
    if (ok)
        set_quanta(nights, c, grain);
    ok = ok && find_factors(&grid, c, room + 2 * grid.items);
    for (size_t run = 0; ok && run < nights->all.count; run++)
        c->quanta[run] /= c->factors[run];
    free(room);
    grid_free(&grid);
    return ok;
}

/* One side of a column. Its scatter is added to the noise. */
static struct level level_of(const struct grid *grid, const struct comparison *c, enum side side,
                             size_t column, struct noise *noise)
{
    size_t first = first_of(c, side), end = first + c->counts[side];
    struct level level = {0, 0, (double)c->counts[side], c->unrest};
    double roots = 0, squares = 0;
    for (size_t run = first; run < end; run++) {
        level.cost += grid_row(grid, run)[column] / c->factors[run] / level.nights;
        level.quantum += c->quanta[run] / (level.nights * level.nights);
    }
    double quantum = level.quantum * level.nights, centre = root_of(level.cost, quantum);
    for (size_t run = first; run < end; run++) {
        double distance = root_of(grid_row(grid, run)[column] / c->factors[run], quantum) - centre;
        roots += distance;
        squares += distance * distance;
    }
    noise_add(noise, (struct scatter){level.cost, quantum, fmax(0, squares - roots * roots / level.nights),
                                      level.nights - 1});
    return level;
}

static double least_of(const struct nights *nights, const struct comparison *c, enum side side)
{
    double sum = 0;
    for (size_t run = first_of(c, side); run < first_of(c, side) + c->counts[side]; run++)
        sum += night_least(&nights->rules, &nights->all.items[run]) / c->factors[run];
    return sum / (double)c->counts[side];
}

static struct test test_of(const struct grid *grid, const struct comparison *c, size_t column,
                           const size_t tests[2])
{
    struct test test = {.noise = {c->usual}};
    bool is_group = column >= grid->items;
    test.before = level_of(grid, c, BASE, column, &test.noise);
    test.after = level_of(grid, c, NEW, column, &test.noise);
    /* It is a share of the run in which the column costs less, so a fall is as large as the rise that it
     * undoes. */
    test.least = least_of(grid->nights, c, test.after.cost > test.before.cost ? BASE : NEW) *
                 least_of_groups(&grid->nights->rules, grid->columns.items[column].subject.extent);
    test_set_bar(&test, &grid->nights->rules, tests[is_group], is_group, false);
    if (grid->calls && !is_group)
        test_weigh_calls(&test, grid->calls[(c->counts[BASE] - 1) * grid->items + column],
                         grid->calls[c->counts[BASE] * grid->items + column]);
    return test;
}

static bool explain(const struct grid *grid, struct comparison *c, const struct test *run)
{
    struct contrast contrast;
    bool ok = contrast_start(grid, &contrast);
    contrast.wholes[BASE] = run->before;
    contrast.wholes[NEW] = run->after;
    contrast.usual = c->usual;
    contrast.least = fmin(least_of(grid->nights, c, BASE), least_of(grid->nights, c, NEW));
    for (size_t night = 0; ok && night < grid->nights->all.count; night++) {
        enum side side = night < c->counts[BASE] ? BASE : NEW;
        double weight = 1 / (c->factors[night] * (double)c->counts[side]);
        contrast_add_costs(&contrast, night, side, weight);
        ok = contrast_add_calls(&contrast, night, side, weight);
    }
    ok = ok && contrast_explain(&contrast, c->changes.items, c->changes.count);
    contrast_free(&contrast);
    return ok;
}

bool compare_items(const struct nights *nights, bool with_groups, struct comparison *c)
{
    struct grid grid;
    size_t tests[2] = {0};
    bool ok = grid_make(nights, with_groups, &grid);
    double least = fmin(least_of(nights, c, BASE), least_of(nights, c, NEW));
    for (size_t i = 0; ok && i < grid.columns.count; i++)
        tests[i >= grid.items] +=
            grid.columns.items[i].twins *
            (size_t)(fmin(fabs(level_of(&grid, c, BASE, i, &(struct noise){0}).cost),
                          fabs(level_of(&grid, c, NEW, i, &(struct noise){0}).cost)) >= least);
    struct test test = {0};
    for (size_t i = 0; ok && i < grid.columns.count; i++) {
        test = test_of(&grid, c, i, tests);
        if (!(nights->rules.is_scaled && i == grid_run_column(&grid)) && test_direction(&test))
            ok = array_add(&c->changes, (struct change){grid.columns.items[i].subject, test});
    }
    ok = ok && (!c->changes.count || explain(&grid, c, &test));
    if (ok) {
        test.after.unrest = c->unrest;
        test.least = least_of(nights, c, BASE);
        test_set_bar(&test, &nights->rules, tests[0], false, false);
        c->detectable = share_in_reach(test, test.before.cost);
    }
    grid_free(&grid);
    return ok;
}

void comparison_free(struct comparison *c)
{
    free(c->factors);
    free(c->quanta);
    free(c->changes.items);
}
