#include "cli/bisect/bisection.h"

#include "ingest/read.h"
#include "schema/support/clock.h"

#include <math.h>

enum { MOST_AT_AN_END = 10, MOST_IN_BETWEEN = 6 };

/* A command hangs once it has taken so many times as long as ever before, and so many seconds. */
#define PATIENCE 10.0
#define LEAST_PATIENCE 30.0

struct measured_commit *bisection_find(const struct bisection *b, struct span hash)
{
    for (size_t i = 0; i < b->measured.count; i++)
        if (span_is(hash, b->measured.items[i].hash))
            return &b->measured.items[i];
    return NULL;
}

static bool store_output(struct bisection *b, int64_t *run, struct error *err)
{
    sqlite3 *db = b->trials.q->db;
    struct origin origin = origin_of_path(b->place.output);
    struct profile *profile = NULL;
    bool ok = profile_read(&(struct read_request){b->options, &origin, 1}, &profile, err) &&
              warehouse_begin(db, err) &&
              warehouse_end(db,
                            store_profile(db, profile, &(struct run_spec){"bisect", "$PROFDB_OUTPUT"},
                                          DETAIL_FUNCTIONS, run, err),
                            err);
    profile_free(profile);
    return ok;
}

static bool measure(struct bisection *b, struct measured_commit *m, double timeout, struct error *err)
{
    double began = clock_seconds(), before = m->trial.sum;
    int64_t run;
    if (!workplace_run(&b->place, b->command, timeout, err) || !store_output(b, &run, err) ||
        !trial_add(&b->trials, &m->trial, run, err))
        return false;
    b->longest = fmax(b->longest, clock_seconds() - began);
    console_say(b->call->console, "%.8s: %s", m->hash, trials_amount(&b->trials, m->trial.sum - before).text);
    return true;
}

static bool check_not_interrupted(struct error *err)
{
    return !workplace_is_interrupted() || fail(err, NULL, "interrupted");
}

/* They take turns, so that a machine that drifts does not part them. */
static bool measure_ends(struct bisection *b, struct trial ends[static SIDES], struct error *err)
{
    for (size_t round = 0; round < (b->trials.is_exact ? 1 : MOST_AT_AN_END); round++) {
        for (size_t turn = 0; turn < SIDES; turn++) {
            size_t side = (turn + round) % SIDES;
            struct measured_commit *m = &b->measured.items[side];
            if (!workplace_check_out(&b->place, m->hash, err) || !measure(b, m, b->timeout, err))
                return check_not_interrupted(err) &&
                       fail(err, err->hint, "at the %s commit, %.8s: %s",
                            side == BASE ? "last good" : "first bad", m->hash, err->message);
            ends[side] = m->trial;
        }
        if (trials_differ(&b->trials, ends))
            return true;
    }
    return fail(err,
                "make the command do the benchmark's work, and for long enough; if it does, the cause is not "
                "in these commits",
                "the two ends cannot be told apart: the cost is %s at %.8s and %s at %.8s, in %s of each",
                trials_amount(&b->trials, trial_cost(&ends[BASE])).text, b->measured.items[BASE].hash,
                trials_amount(&b->trials, trial_cost(&ends[NEW])).text, b->measured.items[NEW].hash,
                figure_plural((int64_t)ends[BASE].count, "measurement").text);
}

/* A commit at which the command fails is skipped, and is no error. */
static bool judge(struct bisection *b, const struct trial ends[static SIDES], const char *hash,
                  struct error *err)
{
    double timeout = b->timeout > 0 ? b->timeout : fmax(LEAST_PATIENCE, PATIENCE * b->longest);
    struct measured_commit m = {hash, .outcome = COMMIT_SKIPPED};
    struct error failure;
    if (!workplace_check_out(&b->place, hash, err))
        return check_not_interrupted(err) && false;
    bool is_sure = false, has_run = true;
    while (!is_sure && m.trial.count < MOST_IN_BETWEEN && (has_run = measure(b, &m, timeout, &failure)))
        m.outcome = trial_side(&b->trials, ends, &m.trial, &is_sure) == NEW ? COMMIT_BAD : COMMIT_GOOD;
    if (!check_not_interrupted(err))
        return false;
    m.is_close = has_run && !is_sure;
    if (!has_run) {
        m.outcome = COMMIT_SKIPPED;
        console_say(b->call->console, "%.8s: skipped: %s", hash, failure.message);
    }
    if (!(has_run || (m.failure = arena_copy(&b->trials.q->arena, span_of(failure.message)))) ||
        !array_add(&b->measured, m))
        return fail_memory(err);
    return true;
}

static bool try_commit(struct bisection *b, const struct trial ends[static SIDES], size_t commit,
                       struct error *err)
{
    if (!judge(b, ends, b->search.range->commits.items[commit].hash, err))
        return false;
    search_learn(&b->search, commit, b->measured.items[b->measured.count - 1].outcome);
    return true;
}

/* A branch may have left before the good commit, whose cost then says nothing of the parent's. */
static bool try_parent(struct bisection *b, const struct trial ends[static SIDES], struct error *err)
{
    struct span parents = span_of(b->search.range->commits.items[b->search.tip].parents), first;
    if (!span_next_word(&parents, &first) || bisection_find(b, first))
        return true;
    const char *hash = arena_copy(&b->trials.q->arena, first);
    return (hash || fail_memory(err)) && judge(b, ends, hash, err);
}

bool bisection_run(struct bisection *b, const struct repo *repo, const struct range *range,
                   const char *const *suspects, size_t count, struct error *err)
{
    struct trial ends[SIDES];
    bool ok = ((search_start(&b->search, range) &&
                array_add(&b->measured, (struct measured_commit){range->from, .outcome = COMMIT_GOOD}) &&
                array_add(&b->measured, (struct measured_commit){range->to, .outcome = COMMIT_BAD})) ||
               fail_memory(err)) &&
              workplace_open(&b->place, repo, err) && measure_ends(b, ends, err);
    for (size_t i = 0, next; i < count; i++)
        while (ok &&
               (next = search_try(&b->search, search_index(&b->search, span_of(suspects[i])))) != NO_COMMIT)
            ok = try_commit(b, ends, next, err);
    for (size_t next; ok && (next = search_halve(&b->search)) != NO_COMMIT;)
        ok = try_commit(b, ends, next, err);
    ok = ok && try_parent(b, ends, err);
    workplace_close(&b->place);
    return ok;
}

void bisection_free(struct bisection *b)
{
    search_free(&b->search);
    free(b->measured.items);
}
