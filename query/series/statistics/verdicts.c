#include "query/series/statistics/verdicts.h"

#include <math.h>
#include <string.h>

/* A noisy step that is dated within so many nights of a record is that finding. */
enum { SAME_WITHIN = 2 };

/* Nobody records more than this many times as long. */
#define MOST_LONGER 1000.0

static size_t column_of(const struct grid *grid, struct subject subject)
{
    uint32_t place =
        subject.number || subject.extent == EXTENT_RUN ? grid->places[subject.extent][subject.number] : 0;
    return place ? place - 1 : SIZE_MAX;
}

static void mark_decisions(struct judge *j)
{
    for (const struct record *record = j->records; record < j->records + j->record_count; record++) {
        size_t column = column_of(j->r.grid, record->subject);
        if (column == SIZE_MAX || !record->decided_end)
            continue;
        *replay_mark(&j->r, record->decided_end - 1, column) |= MARK_DECIDED;
        for (size_t night = record->after_good; record->is_noise && night < record->decided_end; night++)
            *replay_mark(&j->r, night, column) |= MARK_LEFT_OUT;
    }
}

/* Whether a rise is a regression or a move can change as nights come in, and it must alarm when it first is
 * one. So until the last night, only the recent rises that have not alarmed are explained. */
static bool explain(struct judge *j, bool is_last)
{
    const struct replay *r = &j->r;
    size_t tonight = r->count - 1;
    j->changes.count = 0;
    for (size_t i = 0; is_last && i < r->steps.count; i++)
        if (r->steps.items[i].is_creep && !r->rules->is_exact && step_stands(&r->steps.items[i]))
            finish_creep(&j->r, &r->steps.items[i]);
    if (!array_extend(&j->changes, r->steps.count) || !array_extend(&j->shown, r->steps.count))
        return false;
    for (size_t i = 0; i < r->steps.count; i++) {
        const struct step *step = &r->steps.items[i];
        bool is_due =
            step->direction > 0 && !j->shown.items[i] && tonight < step->proven + MOST_NIGHTS_EXPLAINED;
        if (step_stands(step) && (is_last || is_due) && j->changes.items[i].test.bar == 0 &&
            !explain_steps(r, i, j->changes.items))
            return false;
        if (is_due && j->changes.items[i].verdict == VERDICT_REGRESSED)
            j->shown.items[i] = tonight;
    }
    return true;
}

/* ---- Outcomes ---- */

static double measured(const struct replay *r, size_t column, size_t first, size_t end)
{
    double sum = 0, count = 0;
    for (size_t night = first; night < end; night++) {
        bool counts = replay_counts(r, night, column) || end - first == 1;
        sum += counts ? grid_row(r->grid, night)[column] : 0;
        count += counts;
    }
    return count > 0 ? sum / count : 0;
}

static double last_speed(const struct replay *r, size_t column)
{
    return replay_is_machine(r, column) ? 1 : r->paces[r->count - 1].factor;
}

/* The cost may have come back by a step of its own, or in steps too small to see. */
static bool is_fixed(const struct replay *r, size_t column, size_t onset, const struct test *rise)
{
    const struct step *step = replay_step(r, r->tracks[column].latest);
    for (; step && step->onset > onset; step = replay_step(r, step->previous))
        if (step->direction < 0 && has_returned(*rise, step->test.after))
            return true;
    struct level now = level_over(r, column, window_start(r, column, r->count), r->count);
    return now.nights > 0 && has_returned(*rise, now);
}

static struct outcome outcome_of(const struct judge *j, size_t index)
{
    const struct replay *r = &j->r;
    const struct step *step = &r->steps.items[index];
    const struct change *change = &j->changes.items[index];
    size_t column = step->column, tonight = r->count - 1, good = step->onset ? step->onset - 1 : 0;
    bool is_outlier = !step_stands(step), is_first = step->onset == 0;
    while (good > step->first && !replay_counts(r, good, column))
        good--;
    double basis = is_first ? fabs(r->rules->of_cases ? step->test.before.cost : r->paces[0].basis)
                            : step_basis(r, step);
    double growth = is_outlier ? step->test.after.cost - step->test.before.cost : change->growth;
    bool is_latest = replay_step(r, r->tracks[column].latest) == step && replay_counts(r, tonight, column);
    return (struct outcome){
        .subject = is_outlier ? r->grid->columns.items[column].subject : change->subject,
        .verdict = change->verdict,
        .is_outlier = is_outlier,
        .is_creep = step->is_creep,
        .is_live = true,
        .first = step->first,
        .good = good,
        .onset = step->onset,
        .until = step->until,
        .last = step->end - 1,
        .base = is_first ? measured(r, column, step->first, step->first + 1)
                         : measured(r, column, step->first, step->onset),
        .new =
            is_outlier ? grid_row(r->grid, step->onset)[column] : measured(r, column, step->until, step->end),
        .latest = is_latest ? grid_row(r->grid, tonight)[column] : NAN,
        .change = basis > 0 ? growth / basis : copysign(1, growth),
        .moved = basis > 0 ? change->moved / basis : 0,
        .via = change->via,
        .largest = change->largest,
        .is_new =
            change->verdict == VERDICT_REGRESSED ? j->shown.items[index] == tonight : step->proven == tonight,
        .is_fixed = change->verdict == VERDICT_REGRESSED &&is_fixed(r, column, step->onset, &step->test),
        .before = step->test.before.cost *last_speed(r, column),
        .after = step->test.after.cost *last_speed(r, column),
    };
}

static bool add_outcomes(struct judge *j)
{
    for (size_t i = 0; i < j->changes.count; i++) {
        struct step *step = &j->r.steps.items[i];
        bool is_odd = step->standing == STANDING_OUTLIER &&
                      (step->column < j->r.grid->items || step->column == grid_run_column(j->r.grid));
        if ((is_odd || j->changes.items[i].verdict != VERDICT_UNCHANGED) &&
            !array_add(&j->out.all, outcome_of(j, i)))
            return false;
    }
    return true;
}

/* How many nights lie between the record and the outcome, or SIZE_MAX if they are not of one change. */
static size_t distance_of(const struct judge *j, const struct record *record, const struct outcome *o)
{
    if (o->is_outlier || record->is_noise || o->subject.extent != record->subject.extent ||
        o->subject.number != record->subject.number ||
        (o->after > o->before) != (record->after > record->before))
        return SIZE_MAX;
    size_t distance = o->until < record->after_good ? record->after_good - o->until
                      : o->onset > record->until    ? o->onset - record->until
                                                    : 0;
    return distance <= (record->has_onset && !j->r.rules->is_exact ? SAME_WITHIN : 0) ? distance : SIZE_MAX;
}

static struct outcome outcome_on_record(const struct judge *j, const struct record *record)
{
    const struct replay *r = &j->r;
    size_t column = column_of(r->grid, record->subject);
    bool is_machine = column != SIZE_MAX && replay_is_machine(r, column);
    double then = is_machine ? 1 : r->paces[record->anchor].factor,
           now = is_machine ? 1 : r->paces[r->count - 1].factor;
    const struct pace *pace = &r->paces[r->count - 1];
    struct test rise = {
        {record->before / then, pace->quantum / (double)r->rules->window, (double)r->rules->window},
        {record->after / then},
        {pace->usual},
        .least = r->rules->of_cases ? 0 : pace->least};
    test_set_bar(&rise, r->rules, pace->tests[0], false, false);
    return (struct outcome){
        .subject = record->subject,
        .is_fixed = record->is_fixed ||
                    (record->after > record->before && !record->is_noise &&
                     (column == SIZE_MAX ? !r->rules->of_cases : is_fixed(r, column, record->onset, &rise))),
        .before = record->before / then * now,
        .after = record->after / then * now,
    };
}

static bool add_records(struct judge *j)
{
    size_t live = j->out.all.count;
    for (size_t i = 0; i < j->record_count; i++) {
        const struct record *record = &j->records[i];
        struct outcome *nearest = NULL;
        for (struct outcome *o = j->out.all.items; live && o < j->out.all.items + live; o++)
            if (distance_of(j, record, o) < (nearest ? distance_of(j, record, nearest) : SIZE_MAX))
                nearest = o;
        if (!nearest && !array_add(&j->out.all, outcome_on_record(j, record)))
            return false;
        /* Two warehouses may have dated one change a night apart. The later decision comes first, and
         * holds. */
        nearest = nearest ? nearest : &j->out.all.items[j->out.all.count - 1];
        nearest->record = nearest->record ? nearest->record : i + 1;
    }
    return true;
}

/* ---- What the last night could have shown ---- */

static double reach_of(const struct replay *r, double longer)
{
    size_t tonight = r->count - 1, first = tonight > r->rules->window ? tonight - r->rules->window : 0;
    const struct pace *pace = &r->paces[tonight];
    /* With no earlier night, it says what a second one like this could show. */
    double nights = fmax(1, (double)(tonight - first)), quanta = tonight ? 0 : pace->quantum;
    for (size_t night = first; night < tonight; night++)
        quanta += r->paces[night].quantum;
    struct test test = {{1, quanta / (nights * nights) / longer, nights},
                        {1, pace->quantum / longer, 1, pace->unrest / longer},
                        {pace->usual, .alike = pace->alike},
                        .least = r->rules->of_cases ? r->rules->min_change : pace->least};
    test_set_bar(&test, r->rules, pace->tests[0], false, false);
    return r->rules->of_cases ? test_reach(test, 1) : share_in_reach(test, pace->basis);
}

static void describe_last_night(const struct replay *r, double wanted, struct verdicts *out)
{
    enum { MOST_SPEEDS = 10 };
    size_t tonight = r->count - 1, nights = tonight < r->rules->window ? tonight : r->rules->window;
    size_t run = grid_run_column(r->grid), known = nights < MOST_SPEEDS ? nights : MOST_SPEEDS;
    double speeds[MOST_SPEEDS], wholes[MOST_SPEEDS];
    for (size_t back = 1; back <= nights; back++)
        out->baseline_runs += r->grid->nights->all.items[tonight - back].runs;
    for (size_t back = 1; back <= known; back++) {
        speeds[back - 1] = r->paces[tonight - back].factor;
        wholes[back - 1] = grid_row(r->grid, tonight - back)[run];
    }
    out->has_too_few_runs = !replay_can_judge(r, tonight);
    out->scale = nights && r->rules->is_scaled ? r->paces[tonight].factor / quantile(speeds, known, 0.5) : 0;
    out->base = quantile(wholes, known, 0.5);
    out->new = grid_row(r->grid, tonight)[run];
    out->detectable = reach_of(r, 1);
    if (out->detectable <= wanted || reach_of(r, MOST_LONGER) > wanted)
        return;
    for (out->longer = 1.5; reach_of(r, out->longer) > wanted;)
        out->longer = ceil(out->longer * 1.2);
}

bool judge_early_nights(struct judge *j)
{
    bool ok = grid_make(j->nights, true, &j->grid) && replay_start(&j->grid, &j->r);
    if (ok)
        mark_decisions(j);
    while (ok && j->r.count + MOST_NIGHTS_EXPLAINED < j->nights->all.count)
        ok = replay_night(&j->r);
    return ok;
}

bool judge_last_nights(struct judge *j, double wanted)
{
    size_t count = j->nights->all.count;
    bool ok = true;
    while (ok && j->r.count < count)
        ok = replay_night(&j->r) &&
             (!replay_can_judge(&j->r, j->r.count - 1) || explain(j, j->r.count == count));
    if (!ok || !add_outcomes(j) || !add_records(j))
        return false;
    describe_last_night(&j->r, wanted, &j->out);
    return true;
}

void judge_free(struct judge *j)
{
    free(j->changes.items);
    free(j->shown.items);
    free(j->out.all.items);
    replay_free(&j->r);
    grid_free(&j->grid);
    *j = (struct judge){0};
}
