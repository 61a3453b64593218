#include "query/series/statistics/explain.h"

#include <math.h>

/* Calls are read for only as many of a side's nights as hold so many samples. */
enum { ENOUGH_SAMPLES = 10000 };

/* Cases move together if this many of them do. */
#define NEARLY_ALL_CASES 0.8

/* The steps that are explained together, and their nights. */
struct batch {
    const struct replay *r;
    ARRAY(size_t) steps;
    ARRAY(struct change) changes;
    size_t first, onset, until, end;
};

static bool gather(struct batch *b)
{
    const struct replay *r = b->r;
    size_t most = r->rules->is_exact ? 1 : MOST_NIGHTS_EXPLAINED;
    b->first = b->onset > most ? b->onset - most : 0;
    b->end = b->until + most < r->count ? b->until + most : r->count;
    for (size_t i = 0; i < r->steps.count; i++) {
        const struct step *step = &r->steps.items[i];
        if (!step_stands(step) || step->onset != b->onset || step->until != b->until)
            continue;
        if (!array_add(&b->steps, i) ||
            !array_add(&b->changes, (struct change){r->grid->columns.items[step->column].subject, step->test,
                                                    step->proven}))
            return false;
        b->first = step->first > b->first ? step->first : b->first;
        b->end = step->end < b->end ? step->end : b->end;
    }
    return true;
}

static bool counts_for_items(const struct batch *b, size_t night)
{
    for (size_t i = 0; i < b->steps.count; i++) {
        size_t column = b->r->steps.items[b->steps.items[i]].column;
        if (column < b->r->grid->items && !replay_counts(b->r, night, column))
            return false;
    }
    return true;
}

static bool add_side(const struct batch *b, struct contrast *c, enum side side)
{
    const struct replay *r = b->r;
    size_t nights[MOST_NIGHTS_EXPLAINED], count = 0, with_calls = 0,
                                          length = side == BASE ? b->onset - b->first : b->end - b->until;
    for (size_t i = 0; i < length; i++) {
        size_t night = side == BASE ? b->onset - 1 - i : b->until + i;
        if (counts_for_items(b, night) || (!count && i + 1 == length))
            nights[count++] = night;
    }
    struct level *whole = &c->wholes[side];
    *whole = (struct level){0, 0, (double)count};
    for (double samples = 0; with_calls < count && samples < ENOUGH_SAMPLES; with_calls++) {
        const struct night *night = &r->grid->nights->all.items[nights[with_calls]];
        samples += night->period > 0 ? fabs(night->whole) / night->period : INFINITY;
    }
    for (size_t i = 0; i < count; i++) {
        const struct pace *pace = &r->paces[nights[i]];
        whole->cost += r->grid->nights->all.items[nights[i]].kept / pace->factor / whole->nights;
        whole->quantum += pace->quantum / (whole->nights * whole->nights);
        whole->unrest += pace->unrest / (whole->nights * whole->nights);
        contrast_add_costs(c, nights[i], side, 1 / (pace->factor * whole->nights));
        if (i < with_calls &&
            !contrast_add_calls(c, nights[i], side, 1 / (pace->factor * (double)with_calls)))
            return false;
    }
    return true;
}

/* A function's step may be dated a night apart from its caller's, and is its own finding all the same. */
static void mark_explained(const struct batch *b, struct contrast *c)
{
    const struct replay *r = b->r;
    for (const struct step *step = r->steps.items; step < array_end(&r->steps); step++)
        if (step->standing != STANDING_DISSOLVED && step->column < r->grid->items &&
            step->until >= b->first && step->onset < b->end)
            c->parts[r->grid->columns.items[step->column].subject.number].is_explained = true;
}

static bool explain_functions(struct batch *b)
{
    struct contrast c;
    bool ok = contrast_start(b->r->grid, &c) && add_side(b, &c, BASE) && add_side(b, &c, NEW);
    c.usual = b->r->paces[b->end - 1].usual;
    c.least = b->r->paces[b->onset - 1].least;
    c.is_gradual = b->until > b->onset;
    c.can_wait = !b->r->rules->is_exact && b->end == b->r->count && b->end - b->until < MOST_NIGHTS_EXPLAINED;
    c.is_first_night = b->onset + 1 == b->r->count;
    if (ok)
        mark_explained(b, &c);
    ok = ok && contrast_explain(&c, b->changes.items, b->changes.count);
    contrast_free(&c);
    return ok;
}

/* Where no common factor is taken out, because cases are few or count bytes, all may still move together. The
 * first of them then stands for the run. */
static void explain_cases(struct batch *b)
{
    const struct grid *grid = b->r->grid;
    size_t present = 0, moved[2] = {0};
    double logs[2] = {0};
    for (size_t i = 0; i < grid->items; i++)
        present += !isnan(grid_row(grid, b->onset)[i]) && !isnan(grid_row(grid, b->onset - 1)[i]);
    for (struct change *c = b->changes.items; c < array_end(&b->changes); c++) {
        c->verdict = verdict_of(change_sign(c));
        c->growth = c->test.after.cost - c->test.before.cost;
        if (c->subject.extent == EXTENT_ITEM && c->test.before.cost > 0 && c->test.after.cost > 0) {
            moved[c->growth > 0]++;
            logs[c->growth > 0] += log(c->test.after.cost / c->test.before.cost);
        }
    }
    bool rose = moved[1] > moved[0], is_first = true;
    if (moved[rose] < 2 || (double)moved[rose] < NEARLY_ALL_CASES * (double)present)
        return;
    for (struct change *c = b->changes.items; c < array_end(&b->changes); c++) {
        if (c->subject.extent != EXTENT_ITEM || (c->growth > 0) != rose || c->test.before.cost <= 0)
            continue;
        c->subject = (struct subject){EXTENT_RUN};
        c->growth = c->test.before.cost * expm1(logs[rose] / (double)moved[rose]);
        c->verdict = is_first ? c->verdict : VERDICT_UNCHANGED;
        is_first = false;
    }
}

bool explain_steps(const struct replay *r, size_t index, struct change *out)
{
    struct batch b = {r, .onset = r->steps.items[index].onset, .until = r->steps.items[index].until};
    bool ok = gather(&b) && (r->rules->of_cases || explain_functions(&b));
    if (ok && r->rules->of_cases)
        explain_cases(&b);
    for (size_t i = 0; ok && i < b.steps.count; i++)
        out[b.steps.items[i]] = b.changes.items[i];
    free(b.steps.items);
    free(b.changes.items);
    return ok;
}
