#include "query/series/load.h"

#include "schema/outline.h"

#include <math.h>

static const char series_sql[] = {
#include "query/series/load_series.sql.inc"
};
static const char runs_sql[] = {
#include "query/series/load_runs.sql.inc"
};
static const char calls_sql[] = {
#include "query/series/load_calls.sql.inc"
};

/* The columns of load_series.sql and of load_runs.sql. */
enum { SERIES, IS_EXACT, IS_SCALED, OF_CASES, MIN_CHANGE, WINDOW, MAX_SLOWDOWN, MUST_SEE };
enum {
    NIGHT,
    RUN,
    COMMIT,
    IS_ACCEPTED,
    WEIGHT,
    PER_WORK,
    WHOLE,
    KEPT,
    BASIS,
    PERIOD,
    OUTLINE,
    STORED_ID,
    GAPS
};

static bool start(struct loader *l, sqlite3_stmt **statement, const char *sql, const struct param *params)
{
    return *statement ? sql_bind(*statement, params, l->err)
                      : (*statement = sql_prepare(l->identity.db, sql, params, l->err)) != NULL;
}

static bool add_costs(struct loader *l, struct span blob, double weight, double per_work)
{
    struct nights *n = &l->nights;
    size_t most = n->costs.count + blob.size + 1;
    if (!array_reserve(&n->costs, most) || !array_reserve(&l->functions, most))
        return fail_memory(l->err);
    struct cost *cost = n->costs.items + n->costs.count;
    uint32_t *function = l->functions.items + n->costs.count;
    double calls = 0;
    for (struct outline o = {blob}; outline_next(&o); calls += o.calls) {
        const struct sighted_function *seen = identity_find(&l->identity, o.function, n, l->err);
        if (!seen)
            return false;
        *function++ = seen->function;
        *cost++ =
            (struct cost){seen->variant, (float)(o.calls * per_work), o.self * weight, o.total * weight};
    }
    n->costs.count = (size_t)(cost - n->costs.items);
    n->has_calls |= calls != 0;
    return array_add(&l->ends, n->costs.count) || fail_memory(l->err);
}

static bool add_run(struct loader *l, sqlite3_stmt *row, bool for_sides)
{
    struct nights *n = &l->nights;
    struct loaded_run run = {sqlite3_column_int64(row, RUN), sqlite3_column_int64(row, NIGHT),
                             sql_column(row, STORED_ID), sqlite3_column_double(row, WEIGHT)};
    bool starts_night = for_sides || !l->runs.count || l->runs.items[l->runs.count - 1].night != run.night;
    if ((starts_night &&
         !(array_add(&l->details, (struct loaded_night){l->runs.count}) &&
           array_add(&n->all,
                     (struct night){n->costs.count, .commit = (uint64_t)sqlite3_column_int64(row, COMMIT),
                                    .is_accepted = sqlite3_column_int(row, IS_ACCEPTED)}))) ||
        !array_add(&l->runs, run))
        return fail_memory(l->err);
    if (!add_costs(l, value_as_span(sql_column(row, OUTLINE)), run.weight,
                   sqlite3_column_double(row, PER_WORK)))
        return false;
    struct night *night = &n->all.items[n->all.count - 1];
    night->gaps = (size_t)sqlite3_column_int64(row, GAPS);
    night->end = n->costs.count;
    night->runs++;
    night->whole += sqlite3_column_double(row, WHOLE);
    night->kept += sqlite3_column_double(row, KEPT);
    night->basis += sqlite3_column_double(row, BASIS);
    night->period += fabs(sqlite3_column_double(row, PERIOD));
    return true;
}

/* A run that lacks a function has none of its cost, but one that lacks a case says nothing of it. */
static bool take_means(struct loader *l, size_t index)
{
    struct night *night = &l->nights.all.items[index];
    struct cost *first = l->nights.costs.items + night->first, *end = l->nights.costs.items + night->end;
    struct map runs = {0};
    bool ok = true, of_cases = l->nights.rules.of_cases;
    double share = 1 / (double)night->runs;
    night->whole *= share;
    night->kept *= share;
    night->basis *= share;
    night->period *= share * share;
    for (size_t i = 0; i < night->runs; i++)
        l->runs.items[l->details.items[index].first_run + i].weight *= share;
    for (const struct cost *c = first; ok && of_cases && c < end; c++)
        ok = map_put(&runs, c->item, map_get(&runs, c->item) + 1);
    for (struct cost *c = first; ok && c < end; c++) {
        share = of_cases ? 1.0 / map_get(&runs, c->item) : share;
        *c = (struct cost){c->item, c->calls * (float)share, c->self * share, c->total * share};
    }
    map_free(&runs);
    return ok || fail_memory(l->err);
}

static bool add_calls(struct loader *l, struct loaded_night *night, const struct loaded_run *run)
{
    bool ok = start(l, &l->call_rows, calls_sql,
                    PARAMS({"series", value_integer(l->series)}, {"run", value_integer(run->id)},
                           {"metric", run->stored_id}));
    while (sql_next(l->call_rows, &ok, l->err)) {
        struct value cost = sql_column(l->call_rows, 2);
        struct call_cost call = {.cost = cost.type ? value_as_real(cost) * run->weight : NAN};
        ok = identity_item(&l->identity, sqlite3_column_int64(l->call_rows, 0), &l->nights, &call.caller,
                           l->err) &&
             identity_item(&l->identity, sqlite3_column_int64(l->call_rows, 1), &l->nights, &call.callee,
                           l->err) &&
             (array_add(&night->calls, call) || fail_memory(l->err));
    }
    return ok;
}

static bool read_calls(void *context, size_t index, const struct call_cost **out, size_t *count)
{
    struct loader *l = context;
    struct loaded_night *night = &l->details.items[index];
    for (size_t i = 0; !night->has_calls && !l->has_failed && i < l->nights.all.items[index].runs; i++)
        l->has_failed = !add_calls(l, night, &l->runs.items[night->first_run + i]);
    night->has_calls = true;
    *out = night->calls.items;
    *count = night->calls.count;
    return !l->has_failed;
}

static void forget_series(struct loader *l)
{
    for (size_t i = 0; i < l->details.count; i++)
        free(l->details.items[i].calls.items);
    l->details.count = l->runs.count = l->ends.count = l->nights.all.count = l->nights.costs.count = 0;
    l->left_out = 0;
    l->nights.has_calls = false;
}

static bool read_series(struct loader *l, sqlite3_stmt *row, bool for_sides)
{
    forget_series(l);
    l->series = sqlite3_column_int64(row, SERIES);
    l->must_see = sqlite3_column_double(row, MUST_SEE);
    l->nights.rules =
        (struct rules){sqlite3_column_int(row, IS_SCALED),       sqlite3_column_int(row, IS_EXACT),
                       sqlite3_column_int(row, OF_CASES),        sqlite3_column_double(row, MIN_CHANGE),
                       sqlite3_column_double(row, MAX_SLOWDOWN), (size_t)sqlite3_column_int(row, WINDOW)};
    l->nights.rules.window += !l->nights.rules.window;
    l->nights.read_calls = read_calls;
    l->nights.context = l;
    bool ok = identity_start(&l->identity, &l->nights, l->err) &&
              start(l, &l->run_rows, runs_sql,
                    PARAMS({"series", value_integer(l->series)}, {"in_full", value_integer(for_sides)},
                           {"is_exact", sql_column(row, IS_EXACT)}, {"of_cases", sql_column(row, OF_CASES)}));
    while (sql_next(l->run_rows, &ok, l->err)) {
        bool converts = sqlite3_column_type(l->run_rows, WHOLE) != SQLITE_NULL;
        l->left_out += !converts;
        ok = !converts || add_run(l, l->run_rows, for_sides);
    }
    for (size_t i = 0; ok && i < l->nights.all.count; i++)
        ok = l->nights.all.items[i].runs == 1 || take_means(l, i);
    return ok &&
           (identity_settle(&l->identity, &l->nights, l->ends.items, l->ends.count) || fail_memory(l->err));
}

sqlite3_stmt *series_list(sqlite3 *db, struct value benchmark, struct error *err)
{
    return sql_prepare(db, series_sql, PARAMS({"benchmark", benchmark}), err);
}

bool loader_next(struct loader *l, sqlite3_stmt *list, bool for_sides, bool *ok)
{
    while (sql_next(list, ok, l->err))
        if ((*ok = read_series(l, list, for_sides)) && l->nights.all.count)
            return true;
    return false;
}

int64_t loader_leader_of(const struct loader *l, int64_t id)
{
    const struct identity *d = &l->identity;
    uint32_t number = map_get(&d->by_id, (uint64_t)id);
    const struct known_function *f = &d->functions.items[number];
    return number && f->series == d->series ? loader_leader(l, d->variants.items[f->variant].item) : id;
}

bool loader_write_aliases(struct loader *l)
{
    const struct identity *d = &l->identity;
    bool ok = start(l, &l->alias_rows, "REPLACE INTO series_aliases VALUES (?, ?, ?)", NULL);
    for (const struct known_function *f = d->functions.items + 1; ok && f < array_end(&d->functions); f++) {
        int64_t leader = loader_leader_of(l, f->id);
        ok = leader == f->id ||
             sql_put(l->alias_rows,
                     (struct value[]){value_integer(l->series), value_integer(f->id), value_integer(leader)},
                     3, l->err);
    }
    return ok;
}

bool loader_function_on(const struct loader *l, size_t index, uint32_t item, int64_t *id)
{
    const struct night *night = &l->nights.all.items[index];
    double most = -1;
    for (size_t i = night->first; i < night->end; i++) {
        const struct cost *cost = &l->nights.costs.items[i];
        if (cost->item == item && fabs(cost->total) > most) {
            most = fabs(cost->total);
            *id = l->identity.functions.items[l->functions.items[i]].id;
        }
    }
    return most >= 0;
}

void loader_free(struct loader *l)
{
    forget_series(l);
    sqlite3_finalize(l->run_rows);
    sqlite3_finalize(l->call_rows);
    sqlite3_finalize(l->alias_rows);
    identity_free(&l->identity);
    free(l->nights.all.items);
    free(l->nights.costs.items);
    free(l->nights.items.items);
    free(l->details.items);
    free(l->runs.items);
    free(l->ends.items);
    free(l->functions.items);
}
