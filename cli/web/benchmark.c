/* An overview's part about one benchmark. It reads only the runs that its charts show. */
#include "cli/web/overview.h"

#include "cli/pictures/chart.h"
#include "cli/pictures/flame.h"
#include "cli/pictures/request.h"
#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/filters/arguments.h"
#include "query/reports/reports.h"

enum { MOST_HISTORIES = 12, TOP_FUNCTIONS = 10, RUNS_IN_BASE = 3 };

/* So that a report of many benchmarks stays small enough to attach. */
#define QUIET_FLAME_SHARE 0.005

struct section {
    struct overview *o;
    struct query *q;
    struct value benchmark;
    struct table trend, changes;
    struct run_set runs; /* those of the trend */
    struct value series, metric;
    struct value charted[MOST_HISTORIES]; /* the functions that have a chart */
    size_t chart_count, left_out;
    size_t first_changed; /* the place among `runs` of the earliest finding, else of the latest run */
    bool has_findings;
};

static bool find_runs(struct section *p, struct error *err)
{
    size_t count = table_row_count(&p->trend);
    int64_t *ids = arena_array(&p->q->arena, count + 1, sizeof *ids);
    for (size_t i = 0; ids && i < count; i++)
        ids[i] = table_cell(&p->trend, table_row(&p->trend, i), "run").integer;
    p->first_changed = count - 1;
    return (count || fail(err, "try again", "the runs of %s have just been removed", p->benchmark.text)) &&
           (ids || fail_memory(err)) && runs_of_ids(p->q, ids, count, &p->runs, err);
}

static void add_trend(struct section *p)
{
    const struct value *latest = table_row(&p->trend, p->runs.count - 1);
    markup(p->o->out,
           "<div class=\"cards\"><div class=\"card\"><h3>Trend</h3><p class=\"note\">Total %s%s of the last "
           "%s, as measured</p>",
           p->metric.text, table_cell(&p->trend, latest, "iterations").type ? " per iteration" : "",
           figure_plural((int64_t)p->runs.count, "run").text);
    chart_add(p->o->out, &(struct chart){&p->trend, "self", p->o->linker});
    markup(p->o->out, "</div></div>\n");
}

static bool is_charted(const struct section *p, struct value function)
{
    for (size_t i = 0; i < p->chart_count; i++)
        if (span_equal(value_as_span(p->charted[i]), value_as_span(function)))
            return true;
    return false;
}

/* `row` is a finding of check, or a change. */
static bool add_history(struct section *p, const struct table *table, const struct value *row,
                        struct error *err)
{
    struct buffer *out = p->o->out;
    struct value function = table_cell(table, row, "function"), file = table_cell(table, row, "file");
    struct span finding = value_as_span(table_cell(table, row, "shown")),
                name = span_base_name(value_as_span(file));
    if (table_cell(table, row, "series").integer != p->series.integer || function.type == VALUE_NULL ||
        span_is(finding, "outlier") || is_charted(p, function))
        return true;
    if (p->chart_count == MOST_HISTORIES) {
        p->left_out++;
        return true;
    }
    markup(out,
           p->chart_count ? "<div class=\"card\" id=\"%s\"><h3><span>"
                          : "<h2>Functions that changed</h2>\n<div class=\"cards\">\n<div class=\"card\" "
                            "id=\"%s\"><h3><span>",
           overview_anchor(p->benchmark, function).text);
    p->charted[p->chart_count++] = function;
    overview_add_function(p->o, table, row, p->o->linker != NULL);
    markup(out, "</span>");
    html_add_badge(out, finding);
    struct table history = {0};
    bool ok = report_finding_history(p->q, table_cell(table, row, "number").integer,
                                     overview_runs_shown(p->o), &history, err) &&
              table_check(&history, err);
    markup(out, "</h3><p class=\"note\">Self %s%s%.*s</p>", p->metric.text, name.size ? ", in " : "",
           SPAN_SHOWN(name));
    if (ok)
        chart_add(out, &(struct chart){&history, "self", p->o->linker});
    markup(out, "</div>\n");
    table_free(&history);
    return ok;
}

static bool add_histories(struct section *p, struct error *err)
{
    const struct table *check = &p->o->check;
    bool ok = true;
    for (size_t i = 0; ok && i < table_row_count(check); i++) {
        const struct value *row = table_row(check, i);
        if (table_cell(check, row, "series").integer != p->series.integer)
            continue;
        for (size_t at = 1; at < p->first_changed; at++)
            if (p->runs.ids[at] == value_as_integer(table_cell(check, row, "since")))
                p->first_changed = at;
        p->has_findings = true;
        ok = add_history(p, check, row, err);
    }
    for (size_t i = table_row_count(&p->changes); ok && i-- > 0;)
        ok = add_history(p, &p->changes, table_row(&p->changes, i), err);
    if (p->chart_count)
        markup(p->o->out, "</div>\n");
    if (p->left_out)
        markup(p->o->out, "<p class=\"note\">More functions changed; 'profdb changes' lists them all.</p>\n");
    return ok;
}

static bool add_top(struct section *p, const struct scope_spec *latest, struct error *err)
{
    struct top_request request = {
        .spec = *latest, .by = "function", .sort = "self", .limit = TOP_FUNCTIONS, .is_for_people = true};
    struct table top = {0};
    bool ok = positions_parse("rank", ":", &request.first_rank, &request.last_rank, err) &&
              report_top(p->q, &request, &top, err);
    if (ok) {
        top.omitted = 0;
        html_add_heading(p->o->out, &top, 2);
        ok = html_add_rows(p->o->out, &top, p->o->linker, err) && table_check(&top, err);
    }
    table_free(&top);
    return ok;
}

/* The base is the runs before the findings began; with none, those before the latest. */
static bool add_flame(struct section *p, const struct scope_spec *latest, struct error *err)
{
    size_t count = p->first_changed < RUNS_IN_BASE ? p->first_changed : RUNS_IN_BASE;
    bool is_quiet = !p->has_findings && table_row_count(p->o->check.next) > 1;
    struct flame_request request = {{*latest}, is_quiet ? QUIET_FLAME_SHARE : DEFAULT_FLAME_PERCENT / 100};
    struct flame flame = {0};
    bool ok = (!count || runs_of_ids(p->q, p->runs.ids + p->first_changed - count, count,
                                     &request.picture.base, err)) &&
              flame_make(p->q, &request, &flame, err);
    if (ok) {
        html_add_heading(p->o->out, &flame.sides.about, 2);
        flame_add_html(p->o->out, &flame, p->o->flame_links);
    }
    flame_free(&flame);
    return ok;
}

bool overview_add_benchmark(struct overview *overview, const struct value *status, struct error *err)
{
    const struct table *statuses = overview->check.next;
    struct section p = {overview, &overview->call->query, table_cell(statuses, status, "benchmark"),
                        .series = table_cell(statuses, status, "series"),
                        .metric = table_cell(statuses, status, "metric")};
    struct series_request request = overview->request;
    struct scope_spec latest = {.metric = p.metric.text, .unit = request.unit, .filters = request.filters};
    request.benchmark = p.benchmark.text;
    /* Filtered costs are kept for only one benchmark. */
    bool ok = (!request.filters.count || series_open(p.q, &request, err)) &&
              report_trend(p.q, p.series.integer, overview_runs_shown(overview), &p.trend, err) &&
              find_runs(&p, err) && report_changes(p.q, ALL_ROWS, &p.changes, err) &&
              table_load(&p.changes, err) &&
              runs_of_ids(p.q, &p.runs.ids[p.runs.count - 1], 1, &latest.runs, err);
    if (ok && p.runs.count > 1)
        add_trend(&p);
    ok = ok && add_histories(&p, err) && add_top(&p, &latest, err) && add_flame(&p, &latest, err) &&
         table_check(&p.changes, err);
    table_free(&p.trend);
    table_free(&p.changes);
    return ok;
}
