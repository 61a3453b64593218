/* Tonight's verdicts come from replaying the last two windows in full. A regression that goes on can be any
 * age, so the older nights are replayed too, but only for the few functions that could have one. */
#include "query/regress/nightly/gate.h"

#include "query/regress/nightly/suspects.h"

#include <math.h>

/* With no limit given, a whole run gets a row when it is this much slower or faster. */
#define NOTABLE_SLOWDOWN 0.1

/* A replay, and the timeline's night that is its first. */
struct view {
    struct replay replay;
    size_t first;
};

struct gate {
    struct timeline *t;
    struct judgement *out;
    size_t last, first_judged; /* nights of the timeline */
    struct view recent, distant;
    struct suspects followed; /* the columns of `distant` */
    struct explanation memo;
};

/* The first night that has enough runs before it. */
static size_t find_first_judged(const struct timeline *t)
{
    size_t night = 1, runs = t->nights.items[0].count;
    for (;
         !t->rules.is_exact && runs < LEAST_EARLIER_RUNS && night < t->spec.window && night < t->nights.count;
         night++)
        runs += t->nights.items[night].count;
    return night + (!t->rules.is_exact && runs < LEAST_EARLIER_RUNS && night < t->spec.window);
}

static int64_t run_of(const struct gate *g, size_t night)
{
    const struct member *m = timeline_first_member(g->t, night);
    return m->is_file ? 0 : m->run;
}

static void count(struct tally *tally, const struct finding *words, const struct entry *entry,
                  const char *benchmark)
{
    if (!words->function && tally->count)
        return;
    if (!tally->count++ || words->change > tally->largest.change)
        *tally = (struct tally){tally->count, *words, benchmark, entry->other_run};
}

static bool add(struct gate *g, struct entry entry, struct error *err)
{
    struct finding words;
    const struct timeline_spec *spec = &g->t->spec;
    entry.run = spec->files ? 0 : spec->latest.ids[spec->latest.count - 1];
    entry.new = g->t->nights.items[g->last].run.costs[entry.column];
    if (!findings_add(g->t, &entry, &words, err))
        return false;
    if (strcmp(entry.verdict, "regressed") == 0)
        count(&g->out->regressed, &words, &entry, spec->benchmark);
    else if (strcmp(entry.verdict, "ongoing") == 0)
        count(&g->out->ongoing, &words, &entry, spec->benchmark);
    return true;
}

/* The step as a finding about tonight. `column` is the timeline's. */
static bool describe(struct gate *g, const struct view *view, const struct step *step, size_t column,
                     struct entry *out, struct error *err)
{
    const struct replay *r = &view->replay;
    struct question question = {view->first + night_before(r, step->onset, step->column),
                                view->first + step->onset, column, step->direction};
    struct answer answer;
    if (!timeline_explain(g->t, &g->memo, question, &answer, err))
        return false;
    double growth = replay_cost(r, r->series.count - 1, step->column).cost - step->before.cost;
    double total = fabs(column == WHOLE_RUN ? step->before.cost : step->total);
    *out = (struct entry){
        .column = column,
        .via = answer.via,
        .verdict = verdict_name(answer.is_moved ? VERDICT_MOVED : verdict_of(step->direction)),
        .base =
            replay_measured(r, step->column, replay_level_start(r, step->column, step->onset), step->onset),
        .change = total > 0 ? growth / total : step->direction,
        .other_run = run_of(g, question.night),
    };
    return true;
}

/* The earliest rise that still stands and was no move. It leaves `out` as it is if there is none. */
static bool find_ongoing(struct gate *g, const struct view *view, size_t place, size_t column,
                         struct entry *out, struct error *err)
{
    const struct replay *r = &view->replay;
    for (const struct step *step = NULL; (step = replay_step_before(r, place, step));) {
        struct entry entry;
        /* One first night is no proof of a level: it may have been the odd one. */
        if (step->night + 1 == r->series.count ||
            (step->onset == 1 && g->first_judged > 1 && !r->series.nights[0].is_accepted) ||
            !replay_is_open(r, step))
            continue;
        if (!describe(g, view, step, column, &entry, err))
            return false;
        if (strcmp(entry.verdict, "moved") != 0) {
            *out = entry;
            /* What began before there were enough runs is reported as soon as there are. */
            out->verdict = g->last == g->first_judged ? "regressed" : "ongoing";
        }
    }
    return true;
}

/* `place` is the column's in the distant replay, or THE_REST if it has none. */
static bool judge_column(struct gate *g, size_t column, size_t place, struct error *err)
{
    const struct replay *r = &g->recent.replay;
    const struct step *step = replay_step_before(r, column, NULL);
    struct entry tonight = {0}, ongoing = {0};
    if (step && step->night + 1 == r->series.count && !describe(g, &g->recent, step, column, &tonight, err))
        return false;
    if (tonight.verdict && strcmp(tonight.verdict, "regressed") == 0)
        return add(g, tonight, err);
    if ((place != THE_REST && !find_ongoing(g, &g->distant, place, column, &ongoing, err)) ||
        (!ongoing.verdict && !find_ongoing(g, &g->recent, column, column, &ongoing, err)))
        return false;
    return !(ongoing.verdict || tonight.verdict) || add(g, ongoing.verdict ? ongoing : tonight, err);
}

/* Unless it is past the limit, a change of the whole run may be the machine's, and raises no alarm. */
static bool judge_machine(struct gate *g, double max_slowdown, struct error *err)
{
    const struct replay *r = &g->recent.replay;
    const struct step *step = replay_step_before(r, WHOLE_RUN, NULL);
    struct entry entry = {0};
    if (max_slowdown >= 0 && step && step->direction > 0 && step->night + 1 == r->series.count)
        return describe(g, &g->recent, step, WHOLE_RUN, &entry, err) && add(g, entry, err);
    if (max_slowdown >= 0 && !find_ongoing(g, g->distant.replay.marks ? &g->distant : &g->recent, WHOLE_RUN,
                                           WHOLE_RUN, &entry, err))
        return false;
    if (entry.verdict)
        return add(g, entry, err);
    const struct level *levels = r->last[WHOLE_RUN].levels;
    double change = levels[BASE].cost > 0 ? levels[NEW].cost / levels[BASE].cost - 1 : 0;
    g->out->has_slowdown = change >= NOTABLE_SLOWDOWN;
    return fabs(change) < NOTABLE_SLOWDOWN ||
           add(g,
               (struct entry){
                   .verdict = change > 0 ? "slower" : "faster", .base = levels[BASE].cost, .change = change},
               err);
}

static bool replay_distant_nights(struct gate *g, double max_slowdown, struct error *err)
{
    size_t accepted = g->last, window = g->t->spec.window;
    while (accepted > 0 && !g->t->nights.items[accepted].run.is_accepted)
        accepted--;
    g->distant.first = accepted > window ? accepted - window : 0;
    if (g->distant.first >= g->recent.first)
        return true;
    if (!find_suspects(g->t, &g->recent.replay, accepted, &g->followed, err))
        return false;
    struct excerpt excerpt = {g->distant.first, g->t->nights.count - g->distant.first, 1,
                              g->followed.columns.items, g->followed.columns.count};
    return (!excerpt.count && g->t->rules.is_scaled && max_slowdown < 0) ||
           timeline_replay_excerpt(g->t, &excerpt, max_slowdown, &g->distant.replay, err);
}

static void describe_baseline(struct gate *g)
{
    const struct replay *r = &g->recent.replay;
    size_t last = r->series.count - 1, nights = last < r->series.window ? last : r->series.window;
    double speeds[DEFAULT_WINDOW];
    size_t known = nights < DEFAULT_WINDOW ? nights : DEFAULT_WINDOW;
    for (size_t back = 1; back <= nights; back++)
        g->out->baseline_runs += g->t->nights.items[g->last - back].count;
    memcpy(speeds, r->factors + last - known, known * sizeof *speeds);
    g->out->has_too_few_runs = g->last < g->first_judged;
    g->out->scale = nights ? r->factors[last] / quantile(speeds, known, 0.5) : 0;
    g->out->detectable = nights ? r->detectable : 0;
    if (nights)
        return;
    /* With no earlier run, say what a second one like this could show. */
    const struct observation *run = &r->series.nights[0];
    struct level level = {run->costs[WHOLE_RUN], run->quantum, 1};
    const struct rules *rules = &r->series.rules;
    g->out->detectable = detectable_share(
        level, level,
        (struct noise){noise_threshold(r->series.width - FIRST_FUNCTION, rules), 0, noise_floor(rules, 0)},
        rules);
}

static bool judge_columns(struct gate *g, double max_slowdown, struct error *err)
{
    bool ok = replay_distant_nights(g, max_slowdown, err);
    for (size_t i = FIRST_FUNCTION, next = 0; ok && i < g->recent.replay.series.width; i++) {
        bool is_followed = next < g->followed.columns.count && g->followed.columns.items[next] == i;
        ok = judge_column(g, i, is_followed ? FIRST_FUNCTION + next++ : THE_REST, err);
    }
    if (g->t->rules.is_scaled)
        return ok && judge_machine(g, max_slowdown, err);
    return ok && judge_column(g, WHOLE_RUN, g->distant.replay.marks ? WHOLE_RUN : THE_REST, err);
}

bool judge_last_night(struct timeline *t, double max_slowdown, struct judgement *out, struct error *err)
{
    struct gate g = {t, out, t->nights.count - 1, find_first_judged(t)};
    size_t reach = 2 * (t->spec.window > DEFAULT_WINDOW ? t->spec.window : DEFAULT_WINDOW);
    g.recent.first = g.last > reach ? g.last - reach : 0;
    *out = (struct judgement){0};
    bool ok = timeline_replay(t, g.recent.first, t->nights.count - g.recent.first, max_slowdown,
                              &g.recent.replay, err);
    if (ok)
        describe_baseline(&g);
    if (ok && !out->has_too_few_runs && !t->nights.items[g.last].run.is_accepted)
        ok = judge_columns(&g, max_slowdown, err);
    timeline_free_replay(&g.recent.replay);
    timeline_free_replay(&g.distant.replay);
    explanation_free(&g.memo);
    free(g.followed.columns.items);
    return ok;
}
