/* One function's cost in each run of a benchmark. */
#include "query/regress/nightly/findings.h"

#include "query/suggest.h"
#include "query/table/figures.h"
#include "schema/names.h"

#include <math.h>

static const char watch_sql[] = {
#include "query/regress/nightly/watch.sql.inc"
};
static const char history_sql[] = {
#include "query/regress/nightly/history.sql.inc"
};

#define ADD_COSTS_FROM(table)                                                                                \
    "INSERT INTO watched_costs\n"                                                                            \
    "SELECT :run, :whole * :per_iteration, count(*), sum(self) * :factor * :unit_factor * :per_iteration,\n" \
    "       sum(total) * :factor * :unit_factor * :per_iteration, sum(calls) * :per_iteration\n"             \
    "FROM watched CROSS JOIN " table " ON function_id = id"

enum { SPARKLINE_WIDTH = 60 };

static bool watch(struct query *q, const char *text, struct error *err)
{
    struct buffer key = {0}, short_key = {0};
    struct span name = {0}, file = {0};
    span_split_last(span_of(text), "@", &name, &file);
    name_key(&key, span_of(text));
    name_key(&short_key, name);
    bool ok =
        (!(key.failed || short_key.failed) || fail_memory(err)) &&
        query_run(q, watch_sql,
                  PARAMS({"text", value_text(text)}, {"key", value_span(buffer_span(&key))},
                         {"short_key", value_span(buffer_span(&short_key))}, {"file", value_span(file)}),
                  err);
    buffer_free(&key);
    buffer_free(&short_key);
    return ok;
}

static bool add_costs(struct timeline *t, const struct member *m, struct error *err)
{
    bool is_filtered = t->spec.measure.filters.count > 0;
    return (!is_filtered || timeline_open_scope(t, m, true, err)) &&
           query_run(t->q,
                     is_filtered
                         ? ADD_COSTS_FROM("scope_sums")
                         : ADD_COSTS_FROM("function_costs") " WHERE (run_id, metric_id) = (:run, :metric)",
                     PARAMS({"run", value_integer(m->run)}, {"metric", value_integer(m->stored_id)},
                            {"whole", value_real(m->total)}, {"per_iteration", timeline_per_iteration(t, m)},
                            {"factor", is_filtered ? value_integer(1) : m->factor},
                            {"unit_factor", is_filtered ? value_integer(1) : m->unit_factor}),
                     err);
}

static bool fail_unknown(const struct timeline *t, const char *text, struct error *err)
{
    (void)fail(err, "'profdb top latest --limit 0' lists the functions", "no run of %s has a function '%s'%s",
               t->spec.benchmark, text, t->spec.measure.filters.count ? " after the filters" : "");
    return suggest(t->q, text,
                   "SELECT key FROM function_costs JOIN functions ON id = function_id WHERE run_id = :run "
                   "ORDER BY total DESC",
                   PARAMS({"run", value_integer(t->spec.latest.ids[0])}), err);
}

static bool mark_changes(struct timeline *t, const struct replay *replay, struct error *err)
{
    sqlite3_stmt *row = sql_prepare(t->q->db, "SELECT id FROM watched", NULL, err);
    struct changes changes = {0};
    struct map seen = {0};
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        size_t column = timeline_column_of(t, sqlite3_column_int64(row, 0));
        /* A column that only the calls have given has no costs in the replay. */
        if (column && column < replay->series.width && !map_get(&seen, column))
            ok = (map_put(&seen, column, 1) && find_changes(replay, column, &changes)) || fail_memory(err);
    }
    sqlite3_finalize(row);
    ok = ok && findings_start(t->q, err) && add_changes(t, replay, &changes, err);
    free(changes.all.items);
    map_free(&seen);
    return ok;
}

/* A character for each run, or for the dearest of each few; and below it a mark where something happened. */
static bool draw_sparkline(struct query *q, size_t runs, struct table *out, struct error *err)
{
    static const char *const heights[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    sqlite3_stmt *row = sql_prepare(q->db, history_sql, PARAMS({"limit", value_integer(-1)}), err);
    enum { BAR = 8, KIND = 9 };
    size_t each = runs ? 1 + (runs - 1) / SPARKLINE_WIDTH : 1;
    struct buffer line = {0}, marks = {0};
    const char *mark = NULL;
    double height = 0;
    bool ok = true, has_marks = false;
    for (size_t i = 1; sql_next(row, &ok, err); i++) {
        struct span kind = value_as_span(sql_column(row, KIND));
        height = fmax(height, fmin(sqlite3_column_double(row, BAR), 1));
        if (kind.size && !(mark && span_is(kind, "outlier")))
            mark = span_is(kind, "regression")    ? "↑"
                   : span_is(kind, "improvement") ? "↓"
                   : span_is(kind, "moved")       ? "~"
                                                  : "!";
        if (i % each == 0 || i == runs) {
            buffer_add_text(&line, heights[lround(height * 7)]);
            buffer_add_text(&marks, mark ? mark : "·");
            has_marks |= mark != NULL;
            mark = NULL;
            height = 0;
        }
    }
    sqlite3_finalize(row);
    table_add_header(out, "%s", buffer_text(&line));
    if (has_marks)
        table_add_header(out, "%s", buffer_text(&marks));
    out->failed |= line.failed || marks.failed;
    out->chart_lines = out->failed ? 0 : 1 + (size_t)has_marks;
    buffer_free(&line);
    buffer_free(&marks);
    return ok;
}

static bool fill(struct timeline *t, const char *text, int64_t limit, int64_t namesakes, struct table *out,
                 struct error *err)
{
    static const struct column columns[] = {
        {"run", COLUMN_RUN},
        {"name", COLUMN_TEXT},
        {"commit", COLUMN_TEXT, UNLESS_EMPTY},
        {"taken_at", COLUMN_TIME, 0, "taken at"},
        {"self", COLUMN_COST},
        {"share", COLUMN_SHARE, 0, "of run"},
        {"total", COLUMN_COST, UNLESS_EMPTY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"bar", COLUMN_BAR, PEOPLE_ONLY},
        {"kind", COLUMN_VERDICT, UNLESS_EMPTY},
        {0},
    };
    table_add_columns(out, columns);
    out->unit = table_text(out, "%s", t->unit);
    table_set_title(out, "Self cost (%s) of %s in %s of %s", t->metric, name_in_words(out, text),
                    figure_plural((int64_t)t->members.count, "run").text, t->spec.benchmark);
    table_add_fact(out, "benchmark", value_text(t->spec.benchmark));
    table_add_fact(out, "function", value_text(text));
    table_add_flag(out, "per_iteration", t->is_per_iteration);
    findings_describe(t, true, out);
    if (namesakes > 1)
        table_add_header(out, "Up to %lld functions of this name are added up; NAME@FILE picks one.",
                         (long long)namesakes);
    if (!draw_sparkline(t->q, t->members.count, out, err) ||
        !table_fill(out, t->q, history_sql, PARAMS({"limit", value_integer(limit)}), ALL_ROWS, err))
        return false;
    out->omitted = (int64_t)(t->members.count - table_row_count(out));
    return true;
}

static bool trace(struct query *q, const struct history_request *request, const struct benchmark *benchmark,
                  const char *text, struct table *out, struct error *err)
{
    struct look_back *look = look_back_open(q, request, benchmark, err);
    if (!look)
        return false;
    struct timeline *t = &look->timeline;
    int64_t namesakes;
    bool ok = watch(q, text, err);
    for (size_t i = 0; ok && i < t->members.count; i++)
        ok = add_costs(t, &t->members.items[i], err);
    ok = ok && sql_integer(q->db, "SELECT max(functions) FROM watched_costs", NULL, &namesakes, err) &&
         (namesakes || fail_unknown(t, text, err)) && mark_changes(t, &look->replay, err) &&
         fill(t, text, request->limit, namesakes, out, err);
    look_back_close(request, look);
    return ok;
}

bool report_history(struct query *q, const struct history_request *request, const char *function,
                    struct table *out, struct error *err)
{
    struct benchmarks benchmarks = {0};
    bool ok = list_benchmarks(q, request->benchmark, request->measure.metric, &benchmarks, err);
    const struct benchmark *all = benchmarks.all.items;
    if (ok && benchmarks.all.count > 1)
        ok = fail(err, "name one with --benchmark",
                  "a history is of one benchmark, and there are %zu: %s, %s%s", benchmarks.all.count,
                  all[0].name, all[1].name, benchmarks.all.count > 2 ? ", ..." : "");
    ok = ok && trace(q, request, all, function, out, err);
    free(benchmarks.all.items);
    return ok;
}
