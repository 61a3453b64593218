/* Copies each run of both sides into the comparison's tables, and reads the report from them. */
#include "query/regress/diff/diff.h"

#include <math.h>

static const char start_sql[] = {
#include "query/regress/diff/start.sql.inc"
};
static const char shared_metric_sql[] = {
#include "query/regress/diff/shared_metric.sql.inc"
};
static const char add_functions_sql[] = {
#include "query/regress/diff/add_functions.sql.inc"
};
static const char add_groups_sql[] = {
#include "query/regress/diff/add_groups.sql.inc"
};
static const char add_group_totals_sql[] = {
#include "query/regress/diff/add_group_totals.sql.inc"
};
static const char load_tree_sql[] = {
#include "query/regress/diff/load_tree.sql.inc"
};
static const char add_paths_sql[] = {
#include "query/regress/diff/add_paths.sql.inc"
};
static const char rows_sql[] = {
#include "query/regress/diff/rows.sql.inc"
};

static bool is_by(const struct diff *d, const char *what)
{
    return strcmp(d->by, what) == 0;
}

static bool list_side(struct diff *d, enum side side, const struct run_set *runs, struct error *err)
{
    d->counts[side] = runs->count;
    for (size_t i = 0; i < runs->count; i++) {
        struct value iterations;
        bool has_files;
        if (!sql_row(d->q->db, "SELECT iterations FROM runs WHERE id = :run",
                     PARAMS({"run", value_integer(runs->ids[i])}), NULL, &iterations, 1, err) ||
            !run_has_files(d->q->db, runs->ids[i], &has_files, err))
            return false;
        bool has_iterations = value_as_real(iterations) > 0;
        d->with_files &= has_files;
        d->is_per_iteration &= has_iterations;
        d->has_some_iterations |= has_iterations;
        struct diff_run run = {runs->ids[i], side,
                               value_real(has_iterations ? 1 / value_as_real(iterations) : 1)};
        if (!array_add(&d->runs, run))
            return fail_memory(err);
    }
    return true;
}

/* A scope over all the runs settles the metric's spelling and the finest unit, or says which run lacks it. */
static bool choose_measure(struct diff *d, struct error *err)
{
    const struct diff_request *r = d->request;
    struct scope_spec spec = {.metric = r->measure.metric, .unit = r->measure.unit};
    struct scope scope;
    struct value shared;
    int64_t *ids = arena_array(&d->q->arena, d->runs.count, sizeof *ids);
    if (!ids)
        return fail_memory(err);
    for (size_t i = 0; i < d->runs.count; i++)
        ids[i] = d->runs.items[i].id;
    if (!runs_of_ids(d->q, ids, d->runs.count, &spec.runs, err) ||
        !sql_row(d->q->db, shared_metric_sql,
                 PARAMS({"runs", value_text(spec.runs.json)}, {"new", value_integer(ids[d->runs.count - 1])}),
                 &d->q->arena, &shared, 1, err))
        return false;
    if (!spec.metric && shared.type == VALUE_TEXT)
        spec.metric = shared.text;
    struct buffer *script = d->q->script;
    d->q->script = NULL;
    bool ok = scope_open(&scope, d->q, &spec, err);
    d->q->script = script;
    if (!ok)
        return false;
    d->metric = scope.metric;
    d->unit = scope.unit;
    d->rules = rules_of(scope.kind, scope.is_memory, r->measure.min_change);
    return true;
}

bool diff_open_run(const struct diff *d, const struct diff_run *run, struct scope *scope, struct error *err)
{
    struct scope_spec spec = {.metric = d->metric, .unit = d->unit, .filters = d->request->measure.filters};
    return runs_of_ids(d->q, &run->id, 1, &spec.runs, err) && scope_open(scope, d->q, &spec, err);
}

/* An integer stays one unless it is divided. */
static struct value per_run(const struct diff *d, enum side side)
{
    return d->counts[side] == 1 ? value_integer(1) : value_real(1 / (double)d->counts[side]);
}

static void add_to_mean(const struct diff *d, const struct diff_run *run, struct value *mean,
                        struct value cost)
{
    if (d->counts[run->side] == 1 && !d->is_per_iteration)
        *mean = cost;
    else
        *mean = value_real(value_as_real(*mean) + value_as_real(cost) * value_as_real(run->per_iteration) /
                                                      (double)d->counts[run->side]);
}

static bool copy_costs(struct diff *d, struct scope *scope, size_t index, struct error *err)
{
    const struct diff_run *run = &d->runs.items[index];
    const struct param *params =
        PARAMS({"run", value_integer((int64_t)index)}, {"is_new", value_integer(run->side == NEW)},
               {"by", value_text(d->by)}, {"with_files", value_integer(d->with_files)},
               {"per_iteration", run->per_iteration});
    if (is_by(d, "function"))
        return query_run(d->q, add_functions_sql, params, err);
    if (is_by(d, "path"))
        return scope_use_tree(scope, err) &&
               (scope_is_in_memory(scope) || query_run(d->q, load_tree_sql, NULL, err)) &&
               query_run(d->q, add_paths_sql, params, err);
    return query_run(d->q, add_groups_sql, params, err) &&
           (scope->is_graph || !scope->has_totals ||
            (scope_use_tree(scope, err) && query_run(d->q, add_group_totals_sql, params, err)));
}

static bool add_run(struct diff *d, size_t index, struct error *err)
{
    struct diff_run *run = &d->runs.items[index];
    struct scope scope;
    if (!d->is_per_iteration)
        run->per_iteration = value_integer(1);
    if (!diff_open_run(d, run, &scope, err))
        return false;
    double factor = value_as_real(run->per_iteration), whole = value_as_real(scope.whole) * factor;
    run->whole = d->rules.is_scaled ? whole : value_as_real(scope.kept) * factor;
    run->period = scope.hits != 0 ? whole / scope.hits : 0;
    add_to_mean(d, run, &d->totals[run->side], scope.total);
    add_to_mean(d, run, &d->kept[run->side], scope.kept);
    d->hits[run->side] += fabs(scope.hits);
    d->is_exact &= is_by(d, "path") ? !scope.is_graph : scope_is_exact(&scope);
    d->doubt = index == 0 || d->doubt ? scope.doubt : NULL;
    d->filter_text = scope.is_filtered ? scope.filter_text : NULL;
    return copy_costs(d, &scope, index, err);
}

static void add_columns(const struct diff *d, struct table *out)
{
    unsigned self = d->request->sorts_by_total ? DATA_ONLY : 0, total = self ? 0 : DATA_ONLY;
    const struct column costs[] = {
        {"verdict", COLUMN_VERDICT},
        {"base", COLUMN_COST, self},
        {"new", COLUMN_COST, self},
        {"delta", COLUMN_DELTA, 0, self ? "self delta" : NULL},
        {"change", COLUMN_CHANGE, self, "of run"},
        {"base_total", COLUMN_COST, total, "base total"},
        {"new_total", COLUMN_COST, total, "new total"},
        {"delta_total", COLUMN_DELTA, total, "total delta"},
        {"base_calls", COLUMN_COUNT, DATA_ONLY},
        {"new_calls", COLUMN_COUNT, DATA_ONLY},
        {0},
    };
    static const struct column function[] = {{"function", COLUMN_FUNCTION},
                                             {"file", COLUMN_FILE, DATA_ONLY},
                                             {"module", COLUMN_FILE, DATA_ONLY},
                                             {0}};
    const struct column other[] = {{d->by, is_by(d, "path") ? COLUMN_PATH : COLUMN_FILE}, {0}};
    const struct column via[] = {{"via", COLUMN_PATH, is_by(d, "path") ? DATA_ONLY : UNLESS_EMPTY}, {0}};
    table_add_columns(out, costs);
    table_add_columns(out, is_by(d, "function") ? function : other);
    table_add_columns(out, via);
}

static bool fill(struct diff *d, struct table *out, struct error *err)
{
    const struct diff_request *r = d->request;
    add_columns(d, out);
    if (!table_fill(out, d->q, rows_sql,
                    PARAMS({"by", value_text(d->by)}, {"has_shortlist", value_integer(d->has_shortlist)},
                           {"by_total", value_integer(r->sorts_by_total)}, {"limit", value_integer(r->limit)},
                           {"per_base_run", per_run(d, BASE)}, {"per_new_run", per_run(d, NEW)},
                           {"scale", value_real(d->comparison.scale)},
                           {"total", value_real(fabs(value_as_real(d->totals[BASE])))}),
                    ALL_ROWS, err))
        return false;
    bool has_whole_run = d->comparison.columns[WHOLE_RUN].verdict != VERDICT_UNCHANGED;
    out->omitted = (int64_t)(d->items.count - FIRST_FUNCTION + has_whole_run - table_row_count(out));
    return true;
}

bool report_diff(struct query *q, const struct diff_request *request, struct table *out, struct error *err)
{
    struct diff d = {q,
                     request,
                     request->by ? request->by : "function",
                     .with_files = true,
                     .is_per_iteration = true,
                     .is_exact = true};
    bool ok = list_side(&d, BASE, &request->base, err) && list_side(&d, NEW, &request->new, err) &&
              choose_measure(&d, err) && query_run(q, start_sql, NULL, err);
    for (size_t i = 0; ok && i < d.runs.count; i++)
        ok = add_run(&d, i, err);
    ok = ok && diff_judge(&d, err) && fill(&d, out, err);
    if (ok)
        diff_describe(&d, out);
    free(d.runs.items);
    free(d.items.items);
    map_free(&d.columns);
    free(d.comparison.columns);
    return ok;
}
