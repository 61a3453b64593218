/* The top of an overview: what was found, in plain words, and a card for each benchmark. */
#include "cli/web/overview.h"

#include "cli/measure.h"
#include "cli/pictures/chart.h"
#include "cli/pictures/labels.h"
#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "schema/support/interner.h"

#include <math.h>
#include <time.h>

enum {
    MOST_FINDINGS = 200,
    LONGEST_NAME = 160,
    LARGE_CARDS = 6,
    FEW_BENCHMARKS = 10,
    RUNS_OF_FEW = 90,
    RUNS_OF_MANY = 30
};

bool overview_open(struct overview *overview, struct error *err)
{
    struct query *q = &overview->call->query;
    if (!call_series_request(overview->call, &overview->request, err) ||
        !call_open(overview->call, WAREHOUSE_READ, err))
        return false;
    overview->request.judged = overview->judged;
    overview->request.skips_retired = true;
    return series_open(q, &overview->request, err) &&
           report_check(q, &(struct check_request){time(NULL), .limit = MOST_FINDINGS}, &overview->check,
                        err) &&
           table_check(&overview->check, err);
}

int64_t overview_runs_shown(const struct overview *overview)
{
    return table_row_count(overview->check.next) <= FEW_BENCHMARKS ? RUNS_OF_FEW : RUNS_OF_MANY;
}

struct figure overview_anchor(struct value benchmark, struct value function)
{
    struct figure anchor;
    uint64_t hash = hash_bytes(value_as_span(benchmark)) + 3 * hash_bytes(value_as_span(function));
    snprintf(anchor.text, sizeof anchor.text, "at-%llx", (unsigned long long)hash);
    return anchor;
}

/* Adds `<a>` for a cell of the row. A file has places only for benchmarks and functions. */
static bool open_link(struct overview *o, const struct table *table, const struct value *row,
                      const char *column)
{
    if (o->linker)
        return html_open_link(o->out, o->linker,
                              (struct link_place){LINK_CELL, table, table_column(table, column), row});
    struct value function = strcmp(column, "function") == 0 ? table_cell(table, row, column) : value_null();
    markup(o->out, "<a href=\"#%s\">", overview_anchor(table_cell(table, row, "benchmark"), function).text);
    return true;
}

static void add_benchmark_link(struct overview *o, const struct table *table, const struct value *row)
{
    bool is_link = open_link(o, table, row, "benchmark");
    markup(o->out, is_link ? "%s</a>" : "%s", table_cell(table, row, "benchmark").text);
}

static void add_name(struct overview *o, const char *name, bool ends_link)
{
    struct buffer room = {0};
    markup(o->out, ends_link ? "%s</a>" : "%s", label_of(&room, name, LONGEST_NAME).data);
    o->out->failed |= room.failed;
    buffer_free(&room);
}

void overview_add_function(struct overview *overview, const struct table *table, const struct value *row,
                           bool is_link)
{
    struct value function = table_cell(table, row, "function");
    if (function.type)
        add_name(overview, function.text, is_link && open_link(overview, table, row, "function"));
    else
        markup(overview->out, "The whole run");
}

static void add_movement(struct buffer *out, const struct table *check, const struct value *row)
{
    struct value base = table_cell(check, row, "base"), now = table_cell(check, row, "new");
    const char *unit = table_cell(check, row, "unit").text, *metric = table_cell(check, row, "metric").text;
    double change = value_as_real(table_cell(check, row, "change"));
    if (base.type == VALUE_NULL)
        markup(out, " is new, and costs %s", figure_amount(now, unit, metric).text);
    else if (now.type == VALUE_NULL)
        markup(out, " is gone; it cost %s", figure_amount(base, unit, metric).text);
    else
        markup(out, " went from %s to %s", figure_cost(base, unit).text,
               figure_amount(now, unit, metric).text);
    if (table_cell(check, row, "function").type)
        markup(out, ", which %s %s %s the run", change > 0 ? "adds" : "takes",
               figure_share(fabs(change)).text, change > 0 ? "to" : "off");
    else
        markup(out, " (%s)", figure_change(change).text);
    if (span_is_among(value_as_span(table_cell(check, row, "shown")), "slower faster"))
        markup(out, ", which may be the machine's doing");
}

static void add_finding(struct overview *o, const struct value *row)
{
    const struct table *check = &o->check;
    struct value since = table_cell(check, row, "since"), via = table_cell(check, row, "via");
    markup(o->out, "<li>");
    html_add_badge(o->out, value_as_span(table_cell(check, row, "shown")));
    markup(o->out, "<span><b>");
    overview_add_function(o, check, row, true);
    markup(o->out, "</b>");
    if (table_row_count(check->next) > 1) {
        markup(o->out, " in ");
        add_benchmark_link(o, check, row);
    }
    add_movement(o->out, check, row);
    markup(o->out, ".<span class=\"quiet\">");
    if (since.type) {
        markup(o->out, " It began with ");
        markup(o->out, o->linker && open_link(o, check, row, "since") ? "run %lld</a>." : "run %lld.",
               (long long)value_as_integer(since));
    }
    if (via.type) {
        markup(o->out, " Most of it came through ");
        add_name(o, via.text, o->linker && open_link(o, check, row, "via"));
        markup(o->out, ".");
    }
    markup(o->out, "</span></span></li>\n");
}

void overview_add_findings(struct overview *overview)
{
    const struct table *check = &overview->check;
    int64_t regressions = value_as_integer(table_fact(check, "regressions"));
    int64_t ongoing = value_as_integer(table_fact(check, "ongoing"));
    if (regressions || ongoing)
        markup(overview->out, "<h1>%s%s%s%s</h1>\n",
               regressions ? figure_plural(regressions, "new regression").text : "No new regression",
               ongoing ? ", and " : "", ongoing ? figure_count(value_integer(ongoing)).text : "",
               ongoing ? " from before" : "");
    else
        markup(overview->out, "<h1>%s</h1>\n", check->title);
    document_add_headers(overview->out, check);
    if (!table_row_count(check))
        return;
    markup(overview->out, "<div class=\"rows\"><ul class=\"findings\">\n");
    for (size_t i = 0; i < table_row_count(check); i++)
        add_finding(overview, table_row(check, i));
    markup(
        overview->out,
        "</ul></div>\n<p class=\"note\">A function's costs are its self costs. Its share of the run has the "
        "machine's speed taken out.</p>\n");
    if (check->omitted)
        markup(overview->out, "<p class=\"note\">'profdb check --limit 0' lists %s.</p>\n",
               figure_plural(check->omitted, "more finding").text);
}

static bool has_small_cards(const struct overview *o)
{
    return !o->linker || table_row_count(o->check.next) > LARGE_CARDS;
}

static bool add_card(struct overview *o, const struct value *status, struct error *err)
{
    const struct table *statuses = o->check.next;
    struct table trend = {0};
    bool ok = report_trend(&o->call->query, table_cell(statuses, status, "series").integer, RUNS_OF_MANY,
                           &trend, err);
    if (ok && table_row_count(&trend)) {
        const struct value *latest = table_row(&trend, table_row_count(&trend) - 1);
        markup(o->out, "<div class=\"card\"><h3>");
        add_benchmark_link(o, statuses, status);
        html_add_badge(o->out, value_as_span(table_cell(statuses, status, "status")));
        markup(o->out, "</h3><p class=\"note\">%s%s on %.*s</p>",
               figure_amount(table_cell(&trend, latest, "self"), table_cell(&trend, latest, "unit").text,
                             table_cell(&trend, latest, "metric").text)
                   .text,
               table_cell(&trend, latest, "iterations").type ? " per iteration" : "",
               (int)strcspn(table_cell(&trend, latest, "taken_at").text, "T"),
               table_cell(&trend, latest, "taken_at").text);
        chart_add(o->out, &(struct chart){&trend, "self", o->linker, .is_small = has_small_cards(o)});
        markup(o->out, "</div>\n");
    }
    table_free(&trend);
    return ok;
}

bool overview_add_cards(struct overview *overview, struct error *err)
{
    const struct table *statuses = overview->check.next;
    bool ok = true;
    markup(overview->out, "<h2>%s</h2>\n<div class=\"cards%s\">\n",
           figure_plural((int64_t)table_row_count(statuses), "benchmark").text,
           has_small_cards(overview) ? " small" : "");
    for (int wants_trouble = 1; wants_trouble >= 0; wants_trouble--) {
        for (size_t i = 0; ok && i < table_row_count(statuses); i++) {
            const struct value *status = table_row(statuses, i);
            if (span_is_among(value_as_span(table_cell(statuses, status, "status")), "regressed ongoing") ==
                wants_trouble)
                ok = add_card(overview, status, err);
        }
    }
    markup(overview->out, "</div>\n");
    return ok;
}
