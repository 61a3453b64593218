/* A benchmark's page: its trends, and its latest runs. */
#include "cli/web/overview/overview.h"

#include "cli/pictures/request.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/filters/arguments.h"
#include "query/reports/reports.h"
#include "query/results/results.h"

enum { TOP_ROWS = 10, MOST_LATEST_RUNS = 4 };

#define COARSE_FLAME_SHARE 0.005

struct series_row {
    const struct table *inbox, *all;
    const struct value *row;
};

static struct value cell(const struct series_row *s, const char *name)
{
    return table_cell(s->all, s->row, name);
}

static const char *trend_title(const struct series_row *s)
{
    return cell(s, "of_cases").integer ? "All cases, added up" : "The whole run";
}

static bool add_whole_trend(struct overview *o, const struct series_row *s, struct error *err)
{
    struct table trend = {0};
    bool ok = overview_judge(o, cell(s, "benchmark").text, err) &&
              report_inbox_trend(o->q, s->all, s->row, &trend, err);
    if (ok && table_row_count(&trend) > 1)
        chart_add_cards(o->out, &(struct chart){&trend, "self", o->linker}, trend_title(s));
    table_free(&trend);
    return ok;
}

static void add_recent_trend(struct overview *o, const struct series_row *s)
{
    struct chart chart = overview_recent_runs(s->inbox, s->row);
    if (chart.count < 2)
        return;
    markup(o->out,
           "<figure class=\"card\"><figcaption><b>%s</b> <span class=\"quiet\">%s%s %s</span></figcaption>",
           trend_title(s), cell(s, "metric").text, cell(s, "per_iteration").integer ? " per iteration" : "",
           cell(s, "runner").text);
    chart_add(o->out, &chart);
    markup(o->out, "</figure>\n");
}

/* Only its first section is shown. */
static bool add_rows(struct overview *o, struct table *table, struct error *err)
{
    table->omitted = 0;
    html_add_heading(o->out, table, o->level);
    const char *url = o->linker->url_of(&(struct link_place){LINK_MORE_ROWS, table}, o->linker->context);
    if (url)
        markup(o->out, "<div class=\"links\"><a href=\"%s\">Open this run</a></div>\n", url);
    return html_add_rows(o->out, table, o->linker, err) && table_check(table, err);
}

static bool add_latest(struct overview *o, const struct series_row *s, enum benchmark_detail detail,
                       struct error *err)
{
    struct top_request top = {
        .spec = {.metric = cell(s, "metric").text, .unit = o->request.unit, .filters = o->request.filters},
        .by = "function",
        .sort = "self",
        .limit = TOP_ROWS,
        .is_for_people = true};
    struct table table = {0};
    double share = detail == BENCHMARK_WHOLE ? DEFAULT_FLAME_PERCENT / 100 : COARSE_FLAME_SHARE;
    int64_t run = cell(s, "run").integer;
    bool ok = runs_of_ids(o->q, &run, 1, &top.spec.runs, err);
    /* These tell the linker what the rows are of. */
    table_add_fact(&table, "of_run", value_text(table_text(&table, "%lld", (long long)run)));
    table_add_fact(&table, "metric", cell(s, "metric"));
    if (cell(s, "of_cases").integer)
        ok = ok &&
             report_results(o->q, &top.spec.runs,
                            &(struct results_request){.metric = top.spec.metric, .limit = TOP_ROWS}, &table,
                            err) &&
             add_rows(o, &table, err);
    else
        ok = ok && positions_parse("rank", ":", &top.first_rank, &top.last_rank, err) &&
             report_top(o->q, &top, &table, err) && add_rows(o, &table, err) &&
             (detail == BENCHMARK_BRIEF ||
              overview_add_flame(o, &(struct flame_request){{top.spec}, share}, NULL, err));
    table_free(&table);
    return ok;
}

bool overview_add_benchmark(struct overview *o, const struct table *inbox, const char *benchmark,
                            enum benchmark_detail detail, struct error *err)
{
    struct series_row s = {inbox, inbox_section(inbox, "benchmarks")};
    size_t first = 0, end, count = table_row_count(s.all);
    bool ok = true;
    while (first < count &&
           strcmp(table_cell(s.all, table_row(s.all, first), "benchmark").text, benchmark) != 0)
        first++;
    markup(o->out, "<div class=\"cards\">");
    for (end = first; ok && end < count; end++) {
        s.row = table_row(s.all, end);
        if (strcmp(cell(&s, "benchmark").text, benchmark) != 0)
            break;
        if (detail != BENCHMARK_WHOLE)
            add_recent_trend(o, &s);
        else
            ok = add_whole_trend(o, &s, err);
    }
    markup(o->out, "</div>\n");
    for (size_t i = first; ok && i < end && i < first + MOST_LATEST_RUNS; i++) {
        s.row = table_row(s.all, i);
        ok = add_latest(o, &s, detail, err);
    }
    return ok;
}
