#include "query/scope/scope.h"

#include "query/suggest.h"
#include "schema/units.h"

#include <stdio.h>

static const char choose_sql[] = {
#include "query/scope/choose.sql.inc"
};
static const char run_metric_sql[] = {
#include "query/scope/run_metric.sql.inc"
};
static const char sums_of_one_sql[] = {
#include "query/scope/sums_of_one.sql.inc"
};
static const char sums_of_several_sql[] = {
#include "query/scope/sums_of_several.sql.inc"
};
static const char add_run_sql[] = {
#include "query/scope/add_run.sql.inc"
};
/* The columns of run_metric.sql. */
enum {
    RUN,
    RUN_NAME,
    UNIT,
    KIND,
    IS_MEMORY,
    HAS_TOTALS,
    IS_GRAPH,
    IS_ORDERED,
    HITS,
    METRIC_ID,
    WORD_BYTES,
    HAS_CNODES,
    IS_RESULTS,
    IS_FOLDED
};

static const char *text_at(sqlite3_stmt *row, int column)
{
    return value_as_span(sql_column(row, column)).data;
}

/* Learns what the runs have in common, and their finest unit. */
static bool survey(struct scope *scope, sqlite3_stmt *row, struct error *err)
{
    struct arena *arena = &scope->q->arena;
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        const char *unit = text_at(row, UNIT);
        if (sqlite3_column_int(row, IS_RESULTS))
            return fail(err,
                        "'profdb results' lists them, and 'profdb diff' compares them with other results",
                        "run %s (%s) holds benchmark results, and is no profile",
                        sqlite3_column_text(row, RUN), text_at(row, RUN_NAME));
        if (!*unit)
            return fail(err, "choose a --metric that all the runs have; 'profdb info RUN' lists a run's",
                        "run %s (%s) has no metric '%s'", sqlite3_column_text(row, RUN),
                        text_at(row, RUN_NAME), scope->metric);
        if (!scope->kind) {
            scope->kind = arena_copy(arena, span_of(text_at(row, KIND)));
            scope->is_memory = sqlite3_column_int(row, IS_MEMORY);
            scope->has_cnodes = scope->runs.count == 1 && sqlite3_column_int(row, HAS_CNODES);
        }
        if (!scope->unit ||
            unit_factor(unit, scope->unit, sqlite3_column_int64(row, WORD_BYTES)).type == VALUE_REAL)
            scope->unit = arena_copy(arena, span_of(unit));
        scope->has_totals &= sqlite3_column_int(row, HAS_TOTALS);
        scope->is_graph |= sqlite3_column_int(row, IS_GRAPH);
        scope->is_folded |= sqlite3_column_int(row, IS_FOLDED);
        scope->is_ordered &= sqlite3_column_int(row, IS_ORDERED);
        scope->hits += sqlite3_column_double(row, HITS);
        ok = (scope->kind && scope->unit) || fail_memory(err);
    }
    sqlite3_reset(row);
    return ok && (scope->kind || fail(err, "run the command again", "the runs have just been removed"));
}

static bool choose(struct scope *scope, sqlite3_stmt *row, struct error *err)
{
    bool ok = true;
    for (bool is_latest = true; sql_next(row, &ok, err); is_latest = false) {
        struct value factor =
            unit_factor(text_at(row, UNIT), scope->unit, sqlite3_column_int64(row, WORD_BYTES));
        if (factor.type == VALUE_NULL)
            return fail(err,
                        "times convert to each other, and words to bytes if the profile gives a word's size",
                        "run %s has '%s' in %s, which do not convert to %s", sqlite3_column_text(row, RUN),
                        scope->metric, text_at(row, UNIT), scope->unit);
        ok = query_run(scope->q, add_run_sql,
                       PARAMS({"run", sql_column(row, RUN)}, {"metric", sql_column(row, METRIC_ID)},
                              {"factor", factor}, {"is_latest", value_integer(is_latest)}),
                       err);
    }
    return ok;
}

static bool choose_metric(struct scope *scope, const char *text, struct error *err)
{
    struct metric_list metrics;
    if (!scope_metrics(scope->q, &scope->runs, text, &metrics, err))
        return false;
    scope->metric = metrics.names[0];
    return metrics.count == 1 ||
           fail(err, "name one; 'profdb top' can show several side by side",
                "--metric: this command takes one metric, and '%s' is %zu", text, metrics.count);
}

static bool weigh(struct query *q, const char *shares, struct error *err)
{
    const char *sql = arena_format(
        &q->arena,
        "UPDATE scope_runs SET factor = factor * s.share, total = total * s.share, share = s.share\n"
        "FROM (%s) s WHERE s.run_id = scope_runs.run_id",
        shares);
    return (sql || fail_memory(err)) && query_run(q, sql, NULL, err);
}

bool scope_open(struct scope *scope, struct query *q, const struct scope_spec *spec, struct error *err)
{
    *scope = (struct scope){.q = q, .runs = spec->runs, .has_totals = true, .is_ordered = true};
    if (!choose_metric(scope, spec->metric, err) || !query_run(q, choose_sql, NULL, err))
        return false;
    sqlite3_stmt *row = sql_prepare(
        q->db, run_metric_sql,
        PARAMS({"runs", value_text(spec->runs.json)}, {"metric", value_text(scope->metric)}), err);
    bool ok = survey(scope, row, err);
    const char *unit = ok && spec->unit ? unit_spelling(span_of(spec->unit)).data : NULL;
    if (unit && (!spec->may_keep_unit || unit_factor(scope->unit, unit, 1).type != VALUE_NULL))
        scope->unit = unit;
    ok = ok && choose(scope, row, err);
    sqlite3_finalize(row);
    ok = ok && (!spec->shares || weigh(q, spec->shares, err)) &&
         query_run(q, spec->runs.count == 1 ? sums_of_one_sql : sums_of_several_sql, NULL, err) &&
         sql_row(q->db, "SELECT sum(total) FROM scope_runs", NULL, NULL, &scope->whole, 1, err);
    scope->kept = scope->total = scope->whole;
    return ok && filters_apply(scope, &spec->filters, err);
}

struct figure scope_amount(const struct scope *scope)
{
    struct figure amount = figure_amount(scope->whole, scope->unit, scope->metric);
    size_t size = strlen(amount.text);
    if (strcmp(scope->unit, "count") != 0 && !span_is(unit_spelling(span_of(scope->metric)), scope->unit))
        snprintf(amount.text + size, sizeof amount.text - size, " of %s", scope->metric);
    return amount;
}

void scope_describe(const struct scope *scope, const char *title, bool shows_paths, struct table *table)
{
    bool is_exact = shows_paths ? scope_has_true_paths(scope) : scope_is_exact(scope);
    table->unit = table_text(table, "%s", scope->unit);
    table->total = scope->total;
    table_add_fact(table, "metric", value_text(scope->metric));
    table_add_fact(table, "unit", value_text(scope->unit));
    table_add_fact(table, "total", scope->total);
    table_add_flag(table, "exact", is_exact);
    table_set_title(table, "%s of %s: %s", title, scope->runs.label, scope_amount(scope).text);
    if (scope->is_filtered) {
        table_add_fact(table, "kept", scope->kept);
        if (scope->emptied_by)
            table_add_header(table, "Nothing is left after %s.", scope->emptied_by);
        else
            table_add_header(table, "After %s, %s (%s) is left. Percentages are of %s.", scope->filter_text,
                             figure_amount(scope->kept, scope->unit, scope->metric).text,
                             figure_share(share_of(scope->kept, scope->whole)).text,
                             scope->is_normalized    ? "what is left"
                             : scope->runs.count > 1 ? "the whole runs"
                                                     : "the whole run");
    }
    if (scope->emptied_by)
        table_add_fact(table, "emptied_by", value_text(scope->emptied_by));
    if (scope->doubt)
        table_add_header(table, "%s", scope->doubt);
    if (!is_exact)
        table_add_header(table, "This is an estimate: %s.",
                         scope->is_graph
                             ? "the profile is a call graph, which holds no full paths"
                             : "the profiler folds recursion, so it holds no paths within a cycle");
}
