/* `top`: groups ranked by cost, in one metric or in several. */
#include "query/reports/top/groups.h"

#include "query/filters/arguments.h"
#include "query/table/figures.h"

static const char top_sql[] = {
#include "query/reports/top/top.sql.inc"
};
static const char count_sql[] = {
#include "query/reports/top/count.sql.inc"
};
static const char several_sql[] = {
#include "query/reports/top/several.sql.inc"
};
static const char several_start_sql[] = {
#include "query/reports/top/several_start.sql.inc"
};

struct ranking {
    struct query *q;
    const struct top_request *request;
    struct metric_list metrics;
    struct scope *scopes; /* one for each metric; only the last one opened can be queried */
    struct value least, mean;
    int64_t count;
};

static int64_t rows_wanted(const struct top_request *request)
{
    int64_t ranks = request->last_rank - request->first_rank + 1;
    return ranks < request->limit ? ranks : request->limit;
}

#define RANKING_PARAMS(r)                                                                                    \
    PARAMS({"sort", value_text((r)->request->sort)}, {"per_call", value_integer((r)->request->per_call)},    \
           {"by_self", value_integer(strcmp((r)->request->sort, "self") == 0)}, {"least", (r)->least},       \
           {"mean", (r)->mean}, {"skip", value_integer((r)->request->first_rank - 1)},                       \
           {"limit", value_integer(rows_wanted((r)->request))})

/* Among several metrics, --unit converts those that it can. */
static bool open_metric(struct ranking *r, size_t i, struct error *err)
{
    struct scope_spec spec = r->request->spec;
    spec.metric = r->metrics.names[i];
    spec.may_keep_unit = r->metrics.count > 1;
    return scope_open(&r->scopes[i], r->q, &spec, err) && groups_define(&r->scopes[i], r->request, err);
}

static bool find_threshold(struct ranking *r, struct error *err)
{
    const struct top_request *request = r->request;
    struct value counts[2];
    if (request->min_pct && strcmp(request->sort, "calls") == 0)
        return fail(err, "use --min-value for a least number of calls",
                    "--min-pct does not apply to --sort calls");
    if (request->min_pct && !percent_parse("min-pct", request->min_pct, r->scopes[0].total, &r->least, err))
        return false;
    if (request->min_value.type &&
        (!r->least.type || value_as_real(request->min_value) > value_as_real(r->least)))
        r->least = request->min_value;
    if (!sql_row(r->q->db, count_sql, RANKING_PARAMS(r), NULL, counts, 2, err))
        return false;
    r->count = counts[0].integer;
    return counts[1].integer || !r->count || !(request->per_call || strcmp(request->sort, "calls") == 0) ||
           fail(err, "sort by self or total; a sampling profiler does not see calls",
                "%s: %s has no numbers of calls here", request->per_call ? "--per-call" : "--sort calls",
                r->scopes[0].runs.label);
}

static bool describe_imbalance(struct ranking *r, struct table *out, struct error *err)
{
    struct value row[3];
    if (!sql_row(r->q->db, "SELECT avg(self), max(self), count(*) FROM scope_groups WHERE name IS NOT NULL",
                 NULL, NULL, row, 3, err))
        return false;
    if (value_as_real(row[0]) <= 0)
        return true;
    r->mean = row[0];
    table_add_fact(out, "imbalance", value_real(share_of(row[1], row[0])));
    table_add_header(out, "The busiest of %s has %.2f times the mean, which is %s.",
                     figure_plural(row[2].integer, r->request->by).text, share_of(row[1], row[0]),
                     figure_amount(row[0], r->scopes[0].unit, r->scopes[0].metric).text);
    return true;
}

static void add_cost_columns(const struct top_request *request, struct table *out)
{
    bool are_threads = groups_are_threads(request);
    unsigned per_call = request->per_call ? 0 : DATA_ONLY;
    const struct column columns[] = {
        {"self", COLUMN_COST, WITH_SHARE},
        {"total", COLUMN_COST, are_threads ? DATA_ONLY : WITH_SHARE | UNLESS_EMPTY},
        {"total_min", COLUMN_COST, DATA_ONLY},
        {"total_kind", COLUMN_TEXT, DATA_ONLY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"self_per_call", COLUMN_COST, per_call, "self/call"},
        {"total_per_call", COLUMN_COST, per_call | UNLESS_EMPTY, "total/call"},
        {0},
    };
    table_add_columns(out, columns);
}

static bool rank_one(struct ranking *r, struct table *out, struct error *err)
{
    const struct top_request *request = r->request;
    if (!request->is_for_people)
        table_add_columns(out, groups_columns(request));
    add_cost_columns(request, out);
    if (groups_are_threads(request))
        table_add_columns(out, (const struct column[]){{"imbalance", COLUMN_RATIO, 0, "of mean"}, {0}});
    if (request->is_for_people)
        table_add_columns(out, groups_columns(request));
    return table_fill(out, r->q, top_sql, RANKING_PARAMS(r), ALL_ROWS, err);
}

static bool collect_metrics(struct ranking *r, struct error *err)
{
    bool ok = query_run(r->q, several_start_sql, NULL, err);
    for (size_t i = 0; ok && i < r->metrics.count; i++) {
        const struct scope *scope = &r->scopes[i];
        ok = (i == 0 || open_metric(r, i, err)) &&
             query_run(r->q,
                       "INSERT INTO top_costs SELECT :place, :metric, :unit, :whole, * FROM scope_groups",
                       PARAMS({"place", value_integer((int64_t)i)}, {"metric", value_text(scope->metric)},
                              {"unit", value_text(scope->unit)}, {"whole", scope->total}),
                       err);
    }
    return ok;
}

/* People see the metrics side by side: for each, the figure that is sorted by, and that for one call. */
static void add_side_columns(const struct ranking *r, const char *figure, struct table *out)
{
    const char *idle = "";
    bool shows_calls = false;
    for (size_t i = 0; i < r->metrics.count; i++) {
        const struct scope *scope = &r->scopes[i];
        const char *unit = table_text(out, "%s", scope->unit),
                   *name = table_text(out, "%s %s", figure, scope->metric);
        bool is_idle =
            i > 0 && value_as_real(scope->whole) == 0 && span_is(span_of(r->request->spec.metric), "all");
        idle = is_idle ? table_text(out, "%s%s%s", idle, *idle ? ", " : "", scope->metric) : idle;
        shows_calls |= strcmp(scope->metric, "calls") == 0;
        const struct column columns[] = {
            {name, COLUMN_COST, is_idle ? DATA_ONLY : WITH_SHARE, table_text(out, "%s", scope->metric), unit,
             scope->total},
            {table_text(out, "%s_min", name), COLUMN_COST, DATA_ONLY, NULL, unit},
            {table_text(out, "%s_kind", name), COLUMN_TEXT, DATA_ONLY},
            {table_text(out, "%s_per_call", name), COLUMN_COST,
             !is_idle && (r->request->per_call || r->metrics.count <= 3) ? UNLESS_EMPTY : DATA_ONLY,
             "per call", unit},
            {0},
        };
        table_add_columns(out, columns);
    }
    if (*idle)
        table_add_note(out, "These metrics have a total of 0: %s.", idle);
    table_add_columns(
        out, (const struct column[]){{"calls", COLUMN_COUNT, shows_calls ? DATA_ONLY : UNLESS_EMPTY}, {0}});
    table_add_columns(out, groups_columns(r->request));
    table_add_header(out, "Each metric shows the %s cost; --sort %s shows the other.", figure,
                     strcmp(figure, "self") ? "self" : "total");
}

static bool put_side_by_side(const struct ranking *r, const struct table *rows, struct table *out,
                             struct error *err)
{
    enum { CELLS = 4 };
    bool are_totals = strcmp(r->request->sort, "total") == 0;
    add_side_columns(r, are_totals ? "total" : "self", out);
    struct value *blank = arena_array(&out->arena, out->columns.count, sizeof *blank);
    if (!table_check(out, err) || !(blank || fail_memory(err)))
        return false;
    for (size_t i = 0; i < r->metrics.count; i++)
        blank[i * CELLS] = value_integer(0);
    int64_t rank = 0;
    for (size_t i = 0; i < table_row_count(rows); i++) {
        const struct value *row = table_row(rows, i);
        if (rank != table_cell(rows, row, "position").integer) {
            rank = table_cell(rows, row, "position").integer;
            for (size_t column = r->metrics.count * CELLS; column < out->columns.count; column++)
                blank[column] = table_cell(rows, row, out->columns.items[column].name);
            table_add_row(out, blank);
        }
        if (!table_check(out, err))
            return false;
        struct value *cells =
            table_row(out, table_row_count(out) - 1) + table_cell(rows, row, "place").integer * CELLS;
        cells[0] = table_cell(rows, row, are_totals ? "total" : "self");
        cells[1] = table_cell(rows, row, "total_min");
        cells[2] = value_text(
            table_text(out, "%s", are_totals ? table_cell(rows, row, "total_kind").text : "exact"));
        cells[3] = table_cell(rows, row, are_totals ? "total_per_call" : "self_per_call");
    }
    return true;
}

static bool rank_several(struct ranking *r, struct table *out, struct error *err)
{
    static const struct column own[] = {{"metric", COLUMN_TEXT}, {"unit", COLUMN_TEXT}, {0}};
    static const struct column shares[] = {
        {"self_share", COLUMN_SHARE},          {"total_share", COLUMN_SHARE},
        {"position", COLUMN_ID, PEOPLE_ONLY},  {"place", COLUMN_ID, PEOPLE_ONLY},
        {"positions", COLUMN_ID, PEOPLE_ONLY}, {0}};
    struct table for_people = {0}, *rows = r->request->is_for_people ? &for_people : out;
    table_add_columns(rows, groups_columns(r->request));
    table_add_columns(rows, own);
    add_cost_columns(r->request, rows);
    table_add_columns(rows, shares);
    bool ok =
        collect_metrics(r, err) && table_fill(rows, r->q, several_sql, RANKING_PARAMS(r), ALL_ROWS, err);
    r->count = ok && table_row_count(rows) ? table_cell(rows, table_row(rows, 0), "positions").integer : 0;
    ok = ok && (rows == out || put_side_by_side(r, rows, out, err));
    table_free(&for_people);
    return ok;
}

bool report_top(struct query *q, const struct top_request *request, struct table *out, struct error *err)
{
    struct ranking r = {q, request};
    if (!scope_metrics(q, &request->spec.runs, request->spec.metric, &r.metrics, err) ||
        !((r.scopes = arena_array(&q->arena, r.metrics.count, sizeof *r.scopes)) || fail_memory(err)) ||
        !open_metric(&r, 0, err) || !find_threshold(&r, err))
        return false;
    scope_describe(&r.scopes[0], groups_title(request), false, out);
    if ((groups_are_threads(request) && !describe_imbalance(&r, out, err)) ||
        !(r.metrics.count == 1 ? rank_one : rank_several)(&r, out, err))
        return false;
    int64_t in_range =
        (r.count < request->last_rank ? r.count : request->last_rank) - request->first_rank + 1;
    out->omitted = in_range > request->limit ? in_range - request->limit : 0;
    note_cycles(out);
    if (in_range <= 0 && !r.scopes[0].emptied_by)
        table_add_note(out, "%s",
                       r.count        ? "There are not that many rows."
                       : r.least.type ? "No row reaches the threshold."
                                      : "No function has any cost in this metric.");
    return true;
}
