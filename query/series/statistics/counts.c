/* Steps in exact counts. Every difference between two nights is real, however often there is one, and
 * whatever the next night does. But some programs count differently on every run, and must not fail every
 * night. */
#include "query/series/statistics/replay.h"

#include <math.h>

/* Noise moves a count by less than this many times its median move: four standard deviations. */
#define MARGIN_IN_MEDIANS 6.0

/* Noise keeps a count within about three median moves, while real changes pile up. */
#define WIDEST_RANGE_IN_MEDIANS 5.0

/* Commits move a count both ways by a little, through its layout and inlining, and such a walk ends up
 * anywhere. It is creep if the moves are this one-sided: their sum over the root of their squares. It takes
 * seven alike. */
#define ONE_SIDED 2.5

/* A few real changes in a row can look like noise, so that takes more moves to tell. */
enum { MOST_MOVES = 12, LEAST_OF_ONE_COMMIT = 4, LEAST_WAVERING = 6 };

struct moves {
    double all[MOST_MOVES], same[MOST_MOVES]; /* their sizes; the second are between runs of one commit */
    size_t count, same_count, turns;
    double low, high;
};

static struct moves moves_before(const struct replay *r, size_t column, size_t end)
{
    const struct night *nights = r->grid->nights->all.items;
    struct moves m = {.low = INFINITY, .high = -INFINITY};
    double last = 0;
    for (size_t night = end - 1; night > 0 && m.count < MOST_MOVES; night--) {
        if (!replay_counts(r, night, column) || !replay_counts(r, night - 1, column))
            continue;
        double from = replay_cost(r, night - 1, column), to = replay_cost(r, night, column);
        m.all[m.count++] = fabs(to - from);
        if (nights[night].commit && nights[night].commit == nights[night - 1].commit)
            m.same[m.same_count++] = fabs(to - from);
        m.turns += (to - from) * last < 0;
        last = to - from;
        m.low = fmin(m.low, fmin(from, to));
        m.high = fmax(m.high, fmax(from, to));
    }
    return m;
}

/* A count is noisy if one commit gives different ones; or if it moves every night, back and forth. */
static double margin_before(const struct replay *r, size_t column, size_t end)
{
    struct moves m = moves_before(r, column, end);
    double usual = quantile(m.all, m.count, 0.5), same = quantile(m.same, m.same_count, 0.5);
    bool wavers = m.count >= LEAST_WAVERING && m.all[0] > 0 && 2 * m.turns >= m.count - 1 &&
                  m.high - m.low <= WIDEST_RANGE_IN_MEDIANS * usual;
    return MARGIN_IN_MEDIANS * (m.same_count >= LEAST_OF_ONE_COMMIT || !wavers ? same : fmax(same, usual));
}

static bool passes(const struct replay *r, struct step *step)
{
    step->until = r->count - 1;
    step->end = r->count;
    step_measure(r, step);
    if (step->test.before.nights == 0 || !test_direction(&step->test))
        return false;
    step->test.least = fmax(step->test.least, margin_before(r, step->column, step->until));
    step->standing = STANDING_CONFIRMED;
    return test_direction(&step->test);
}

/* The first night of the most one-sided moves up to tonight, or 0. */
static size_t find_creep(const struct replay *r, size_t column)
{
    size_t best = 0, later = r->count - 1;
    double squares = 0, most = ONE_SIDED * ONE_SIDED, tonight = replay_cost(r, later, column);
    for (size_t night = later; night-- > r->tracks[column].start;) {
        if (!replay_counts(r, night, column))
            continue;
        double cost = replay_cost(r, night, column), move = replay_cost(r, later, column) - cost;
        squares += move * move;
        if ((tonight - cost) * (tonight - cost) > most * squares * (1 + 1e-9)) {
            most = (tonight - cost) * (tonight - cost) / squares;
            best = later;
        }
        later = night;
    }
    return best;
}

bool seek_in_counts(struct replay *r, size_t column)
{
    size_t tonight = r->count - 1;
    struct step step = {column, .onset = tonight};
    if (passes(r, &step))
        return step_add(r, step, tonight);
    step = (struct step){column, .onset = find_creep(r, column), .is_creep = true};
    if (!step.onset || !passes(r, &step))
        return true;
    struct step *last = replay_step(r, r->tracks[column].latest);
    bool continues = last && last->is_creep && last->direction == step.direction && last->until == step.first;
    for (size_t night = step.first; continues && night < r->count; night++)
        continues = !(*replay_mark(r, night, column) & MARK_DECIDED);
    if (!continues)
        return step_add(r, step, tonight);
    last->until = step.until;
    last->end = step.end;
    last->test.after = step.test.after;
    *replay_mark(r, tonight, column) |= MARK_LEVEL;
    track_rebuild(r, column);
    return true;
}
