/* Chooses a timeline's runs, and groups them into nights. */
#include "query/regress/nightly/timeline.h"

#include "schema/support/interner.h"
#include "schema/units.h"

static const char runs_sql[] = {
#include "query/regress/nightly/runs.sql.inc"
};
static const char benchmarks_sql[] = {
#include "query/regress/nightly/benchmarks.sql.inc"
};

/* The columns of runs.sql. */
enum {
    RUN,
    COMMIT,
    TIME,
    ITERATIONS,
    IS_ACCEPTED,
    FORMAT,
    STORED_ID,
    FACTOR,
    TOTAL,
    PERIOD,
    UNIT,
    WORD_BYTES
};

enum { REPETITIONS_WITHIN_SECONDS = 12 * 60 * 60 };

#define LAST_NIGHT SIZE_MAX

struct grouping {
    ARRAY(int64_t) starts; /* each night's time */
    struct map by_commit;  /* 1 + the latest night of each commit */
    uint64_t format;
};

static bool find_night(struct grouping *g, sqlite3_stmt *row, size_t *night)
{
    struct value commit = sql_column(row, COMMIT);
    int64_t time = sqlite3_column_int64(row, TIME);
    uint32_t none = 0,
             *known = commit.size ? map_slot(&g->by_commit, hash_bytes(value_as_span(commit))) : &none;
    if (!known)
        return false;
    if (!*known || time - g->starts.items[*known - 1] > REPETITIONS_WITHIN_SECONDS) {
        if (!array_add(&g->starts, time))
            return false;
        *known = (uint32_t)g->starts.count;
    }
    *night = *known - 1;
    return true;
}

static bool list_runs(struct timeline *t, struct query *q, struct error *err)
{
    struct grouping g = {0};
    sqlite3_stmt *row = sql_prepare(
        q->db, runs_sql,
        PARAMS({"benchmark", value_text(t->spec.benchmark)}, {"metric", value_text(t->metric)}), err);
    bool ok = true, is_file = q != t->q;
    while (sql_next(row, &ok, err)) {
        uint64_t format = hash_bytes(value_as_span(sql_column(row, FORMAT)));
        struct member m = {
            .run = sqlite3_column_int64(row, RUN),
            .stored_id = sqlite3_column_int64(row, STORED_ID),
            .night = LAST_NIGHT,
            .is_file = is_file,
            .is_accepted = sqlite3_column_int(row, IS_ACCEPTED),
            .is_new_format = format != g.format,
            .factor = sql_column(row, FACTOR),
            .unit_factor = unit_factor(value_as_span(sql_column(row, UNIT)).data, t->unit,
                                       sqlite3_column_int64(row, WORD_BYTES)),
            .iterations = is_file ? t->spec.iterations : sqlite3_column_double(row, ITERATIONS),
        };
        m.total = sqlite3_column_double(row, TOTAL) * value_as_real(m.unit_factor);
        m.period = sqlite3_column_double(row, PERIOD) * value_as_real(m.unit_factor);
        g.format = format;
        if (m.unit_factor.type == VALUE_NULL)
            t->left_out++;
        else
            ok =
                ((is_file || find_night(&g, row, &m.night)) && array_add(&t->members, m)) || fail_memory(err);
    }
    sqlite3_finalize(row);
    free(g.starts.items);
    map_free(&g.by_commit);
    return ok;
}

static bool fill_set(struct map *set, const struct run_set *runs)
{
    for (size_t i = 0; runs && i < runs->count; i++)
        if (!map_put(set, (uint64_t)runs->ids[i], 1))
            return false;
    return true;
}

/* Makes the latest runs and their repetitions the last night, and drops what is later or is not wanted. */
static bool end_at_latest(struct timeline *t)
{
    struct map latest = {0}, earlier = {0}, nights = {0};
    size_t end = t->spec.files ? LAST_NIGHT : 0, begun = 0, kept = 0;
    bool ok = (t->spec.files || fill_set(&latest, &t->spec.latest)) && fill_set(&earlier, t->spec.earlier);
    for (size_t i = 0; ok && !t->spec.files && i < t->members.count; i++) {
        const struct member *m = &t->members.items[i];
        begun = m->night >= begun ? m->night + 1 : begun;
        if (map_get(&latest, (uint64_t)m->run)) {
            ok = map_put(&nights, m->night, 1);
            end = begun;
        }
    }
    for (size_t i = 0; ok && i < t->members.count; i++) {
        struct member m = t->members.items[i];
        if (m.is_file || map_get(&nights, m.night))
            m.night = LAST_NIGHT;
        else if (m.night >= end || (t->spec.earlier && !map_get(&earlier, (uint64_t)m.run)))
            continue;
        t->members.items[kept++] = m;
    }
    t->members.count = kept;
    map_free(&latest);
    map_free(&earlier);
    map_free(&nights);
    return ok;
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->night != b->night ? COMPARE(a->night, b->night) : COMPARE(a->run, b->run);
}

static bool list_nights(struct timeline *t)
{
    array_sort(&t->members, compare_members);
    for (size_t i = 0; i < t->members.count; i++) {
        const struct member *m = &t->members.items[i];
        if ((i == 0 || m->night != m[-1].night) && !array_add(&t->nights, (struct night){i}))
            return false;
        t->nights.items[t->nights.count - 1].count++;
        t->nights.items[t->nights.count - 1].run.is_accepted |= m->is_accepted;
    }
    return true;
}

static void drop_first_nights(struct timeline *t, size_t nights)
{
    size_t members = t->nights.items[nights].first;
    t->left_out += members;
    t->members.count -= members;
    memmove(t->members.items, t->members.items + members, t->members.count * sizeof *t->members.items);
    t->nights.count -= nights;
    memmove(t->nights.items, t->nights.items + nights, t->nights.count * sizeof *t->nights.items);
    for (size_t i = 0; i < t->nights.count; i++)
        t->nights.items[i].first -= members;
}

/* Costs are per iteration if every run has iterations. For one night's verdict it is enough that the runs in
 * its window do; those that lack them are then left out, with all before. */
static void settle_iterations(struct timeline *t)
{
    size_t first = t->nights.count;
    for (bool all = true; all && first > 0; first -= all) {
        const struct night *night = &t->nights.items[first - 1];
        for (size_t i = night->first; i < night->first + night->count; i++)
            all &= t->members.items[i].iterations > 0;
    }
    for (size_t i = 0; i < t->members.count; i++)
        t->has_some_iterations |= t->members.items[i].iterations > 0;
    t->is_per_iteration = first == 0 || (t->spec.ends_at_latest && t->nights.count - first > t->spec.window);
    if (t->is_per_iteration && first > 0)
        drop_first_nights(t, first);
}

/* Whether there are files goes with the profiler, so a few runs can speak for all. */
static bool settle_files(struct timeline *t, struct error *err)
{
    size_t last = t->nights.items[t->nights.count - 1].first;
    bool ok = true;
    t->with_files = true;
    for (size_t i = 0; ok && t->with_files && i < t->members.count; i++) {
        const struct member *m = &t->members.items[i];
        if (i == 0 || i == last || i + 1 == last || m->is_new_format)
            ok = run_has_files((m->is_file ? t->spec.files : t->q)->db, m->run, &t->with_files, err);
    }
    return ok;
}

static bool settle_metric(struct timeline *t, struct error *err)
{
    struct query *q = t->spec.files ? t->spec.files : t->q;
    struct buffer *script = q->script;
    struct scope scope;
    q->script = NULL;
    bool ok = scope_open(&scope, q,
                         &(struct scope_spec){t->spec.latest, t->spec.measure.metric, t->spec.measure.unit,
                                              t->spec.measure.filters},
                         err);
    q->script = script;
    if (!ok)
        return false;
    t->metric = scope.metric;
    t->unit = scope.unit;
    t->doubt = scope.doubt;
    t->rules = rules_of(scope.kind, scope.is_memory, t->spec.measure.min_change);
    if (t->rules.is_scaled && value_as_real(scope.total) != 0)
        t->rules.min_change *= share_of(scope.total, scope.whole);
    return true;
}

bool timeline_open(struct timeline *t, struct query *q, const struct timeline_spec *spec, struct error *err)
{
    *t = (struct timeline){q, *spec};
    if (!settle_metric(t, err) || !list_runs(t, q, err) || (spec->files && !list_runs(t, spec->files, err)))
        return false;
    if ((spec->ends_at_latest && !end_at_latest(t)) || !list_nights(t) ||
        !array_extend(&t->columns, FIRST_FUNCTION))
        return fail_memory(err);
    if (!t->nights.count)
        return fail(err, "run the command again", "the runs have just been removed");
    settle_iterations(t);
    return settle_files(t, err);
}

void timeline_free(struct timeline *t)
{
    for (size_t i = 0; i < t->nights.count; i++)
        free(t->nights.items[i].run.costs);
    free(t->nights.items);
    free(t->members.items);
    free(t->columns.items);
    map_free(&t->by_item);
    map_free(&t->by_function);
    sqlite3_finalize(t->stored_costs);
    sqlite3_finalize(t->lookups[0]);
    sqlite3_finalize(t->lookups[1]);
}

static bool add_benchmarks(struct query *q, const char *benchmark, const char *metric, struct benchmarks *out,
                           struct error *err)
{
    sqlite3_stmt *row =
        sql_prepare(q->db, benchmarks_sql,
                    PARAMS({"benchmark", value_text(benchmark)}, {"metric", value_text(metric)}), err);
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        struct benchmark found = {arena_copy(&q->arena, value_as_span(sql_column(row, 0))),
                                  sqlite3_column_int64(row, 1)};
        out->without_metric += !found.latest;
        ok = !found.latest || (found.name && array_add(&out->all, found)) || fail_memory(err);
    }
    sqlite3_finalize(row);
    return ok;
}

bool list_benchmarks(struct query *q, const char *benchmark, const char *metric, struct benchmarks *out,
                     struct error *err)
{
    return runs_check_benchmark(q, benchmark, err) && add_benchmarks(q, benchmark, metric, out, err) &&
           (out->all.count || add_benchmarks(q, benchmark, NULL, out, err)) &&
           (out->all.count || fail(err, "'profdb import FILE' adds one", "the warehouse has no runs"));
}
