/* diff: has the series layer compare two sides, and reads the rows from their costs. */
#include "query/series/diff/diff.h"

#include "query/reports/reports.h"

#include <math.h>

static const char start_sql[] = {
#include "query/series/diff/start.sql.inc"
};
static const char add_functions_sql[] = {
#include "query/series/diff/add_functions.sql.inc"
};
static const char add_groups_sql[] = {
#include "query/series/diff/add_groups.sql.inc"
};
static const char add_group_totals_sql[] = {
#include "query/series/diff/add_group_totals.sql.inc"
};
static const char load_tree_sql[] = {
#include "query/series/diff/load_tree.sql.inc"
};
static const char add_paths_sql[] = {
#include "query/series/diff/add_paths.sql.inc"
};
static const char add_lines_sql[] = {
#include "query/series/diff/add_lines.sql.inc"
};
static const char whole_run_sql[] = {
#include "query/series/diff/whole_run.sql.inc"
};
static const char spread_sql[] = {
#include "query/series/diff/spread.sql.inc"
};
static const char rows_sql[] = {
#include "query/series/diff/rows.sql.inc"
};

static bool is_by(const struct diff *d, const char *what)
{
    return strcmp(d->by, what) == 0;
}

/* An integer stays one unless it is divided. */
static struct value per_run(const struct diff *d, enum side side)
{
    size_t count = d->sides.request.runs[side].count;
    return count == 1 ? value_integer(1) : value_real(1 / (double)count);
}

static bool add_run(struct diff *d, int64_t place, struct error *err)
{
    enum { RUN, IS_NEW, PER_WORK, COLUMNS };
    struct query *q = d->sides.q;
    struct scope *scope = &d->last;
    struct value run[COLUMNS];
    if (!sql_row(q->db, "SELECT run_id, is_new, per_work FROM series_shares WHERE place = :place",
                 PARAMS({"place", value_integer(place)}), NULL, run, COLUMNS, err) ||
        !sides_open_run(&d->sides, run[RUN].integer, scope, err))
        return false;
    const struct param *params = PARAMS({"run", value_integer(place)}, {"is_new", run[IS_NEW]},
                                        {"by", value_text(d->by)}, {"per_work", run[PER_WORK]},
                                        {"has_totals", value_integer(scope->has_totals && !scope->is_graph)});
    if (is_by(d, "line"))
        return use_frames(scope, NULL, false, err) &&
               (!d->request->repo || diff_anchor_lines(scope, d->request->repo, err)) &&
               query_run(q, add_lines_sql, params, err);
    if (is_by(d, "path"))
        return scope_use_tree(scope, err) &&
               (scope_is_in_memory(scope) || query_run(q, load_tree_sql, NULL, err)) &&
               query_run(q, add_paths_sql, params, err);
    return query_run(q, add_groups_sql, params, err) &&
           (scope->is_graph || !scope->has_totals ||
            (scope_use_tree(scope, err) && query_run(q, add_group_totals_sql, params, err)));
}

static int64_t shortlist_of(const struct diff *d)
{
    return d->request->sorts_by_total && !is_by(d, "path") ? ALL_ROWS : d->request->limit;
}

static bool compare_functions(struct diff *d, struct error *err)
{
    const struct sides_request *r = &d->sides.request;
    const struct run_set *new = &r->runs[NEW];
    return sides_compare(&d->sides, COMPARE_FUNCTIONS, shortlist_of(d), err) &&
           query_run(d->sides.q, add_functions_sql,
                     PARAMS({"is_filtered", value_integer(r->filters.count > 0)},
                            {"has_shortlist", value_integer(shortlist_of(d) != ALL_ROWS)}),
                     err) &&
           sides_open_run(&d->sides, new->ids[new->count - 1], &d->last, err);
}

static bool compare_others(struct diff *d, struct error *err)
{
    const struct run_set *runs = d->sides.request.runs;
    enum comparing what = !is_by(d, "path")            ? COMPARE_ITEMS
                          : d->request->sorts_by_total ? COMPARE_PATHS_BY_TOTAL
                                                       : COMPARE_PATHS;
    bool ok = !is_by(d, "line") || sides_compare(&d->sides, COMPARE_NOTHING, ALL_ROWS, err);
    for (size_t i = 0; ok && i < runs[BASE].count + runs[NEW].count; i++)
        ok = add_run(d, (int64_t)i, err);
    return ok && sides_compare(&d->sides, what, shortlist_of(d), err);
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
    static const struct column line[] = {{"function", COLUMN_FUNCTION},
                                         {"file", COLUMN_FILE, UNLESS_EMPTY},
                                         {"line", COLUMN_ID},
                                         {"source", COLUMN_TEXT, UNLESS_EMPTY | SET_LATER},
                                         {0}};
    const struct column other[] = {{d->by, is_by(d, "path") ? COLUMN_PATH : COLUMN_FILE}, {0}};
    const struct column via[] = {{"via", COLUMN_PATH, is_by(d, "path") ? DATA_ONLY : UNLESS_EMPTY}, {0}};
    table_add_columns(out, costs);
    table_add_columns(out, is_by(d, "function") ? function : is_by(d, "line") ? line : other);
    table_add_columns(out, via);
    table_add_columns(out, (const struct column[]){
                               {"moved", COLUMN_CHANGE, DATA_ONLY}, {"function_id", COLUMN_ID, UNSEEN}, {0}});
}

/* It is not noted, since a report's script gives only its rows. */
static bool add_spread(struct diff *d, const struct param *params, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"verdict", COLUMN_VERDICT},
        {"base", COLUMN_COST},
        {"new", COLUMN_COST},
        {"change", COLUMN_CHANGE, 0, "of run"},
        {"scope", COLUMN_TEXT},
        {"function", COLUMN_FUNCTION},
        {"file", COLUMN_FILE, UNLESS_EMPTY},
        {"module", COLUMN_FILE, DATA_ONLY},
        {"via", COLUMN_PATH, UNLESS_EMPTY},
        {0},
    };
    struct query unnoted = {d->sides.q->db};
    int64_t count;
    if (!sql_integer(unnoted.db, "SELECT count(*) FROM series_changes WHERE scope NOT IN ('function', 'run')",
                     NULL, &count, err))
        return false;
    struct table *section =
        count ? table_add_section(out, "spread", "Spread over many functions", err) : NULL;
    if (section)
        table_add_columns(section, columns);
    return !count || (section && table_fill(section, &unnoted, spread_sql, params, ALL_ROWS, err));
}

static bool fill(struct diff *d, struct table *out, struct error *err)
{
    const struct weighed_sides *s = &d->sides;
    const struct param *params = PARAMS(
        {"by", value_text(d->by)}, {"has_shortlist", value_integer(shortlist_of(d) != ALL_ROWS)},
        {"by_total", value_integer(d->request->sorts_by_total)}, {"limit", value_integer(d->request->limit)},
        {"per_base_run", per_run(d, BASE)}, {"per_new_run", per_run(d, NEW)}, {"scale", value_real(s->scale)},
        {"total", value_real(fabs(value_as_real(s->totals[BASE])))}, {"base", s->kept[BASE]},
        {"new", s->kept[NEW]}, {"base_runs", value_integer((int64_t)s->request.runs[BASE].count)},
        {"new_runs", value_integer((int64_t)s->request.runs[NEW].count)});
    add_columns(d, out);
    out->unit = table_text(out, "%s", s->request.unit);
    out->total = s->totals[BASE];
    if (!query_run(s->q, whole_run_sql, params, err))
        return false;
    int64_t has_whole_run = sqlite3_changes64(s->q->db) > 0;
    if (!table_fill(out, s->q, rows_sql, params, ALL_ROWS, err))
        return false;
    out->omitted = s->items + has_whole_run - (int64_t)table_row_count(out);
    return add_spread(d, params, out, err);
}

bool report_diff(struct query *q, const struct diff_request *request, struct table *out, struct error *err)
{
    struct diff d = {.request = request, .by = request->by ? request->by : "function"};
    return sides_weigh(q, &request->sides, &d.sides, err) && query_run(q, start_sql, NULL, err) &&
           (is_by(&d, "function") ? compare_functions(&d, err) : compare_others(&d, err)) &&
           fill(&d, out, err) && diff_describe(&d, out, err);
}
