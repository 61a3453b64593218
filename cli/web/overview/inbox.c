/* The inbox: what waits for a decision, what has stopped, and a card for each series. */
#include "cli/web/overview/overview.h"

#include "cli/pictures/labels.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"

enum { LONGEST_SENTENCE = 320, MOST_NOTICES = 30 };

void overview_add_status(struct buffer *out, const struct table *findings, const struct value *row)
{
    struct span kind = value_as_span(table_cell(findings, row, "kind")),
                status = value_as_span(table_cell(findings, row, "status"));
    html_add_badge(out, table_cell(findings, row, "is_new").integer && span_is(kind, "regression")
                            ? span_of("new")
                        : span_is(status, "accepted") && !span_is(kind, "regression") ? kind
                                                                                      : status);
}

/* "server · cpu large" */
static void add_series_name(struct overview *o, const struct table *table, const struct value *row)
{
    html_add_cell_link(o->out, o->linker, table, row, "benchmark", table_cell(table, row, "benchmark").text);
    markup(o->out, table_cell(table, row, "runner").type ? " \xc2\xb7 %s %s " : " \xc2\xb7 %s%s ",
           table_cell(table, row, "metric").text, table_cell(table, row, "runner").text);
}

static void add_finding(struct overview *o, const struct table *inbox, const struct value *row)
{
    struct buffer room = {0};
    double change = value_as_real(table_cell(inbox, row, "change"));
    struct value note = table_cell(inbox, row, "note");
    markup(o->out, "<li>");
    overview_add_status(o->out, inbox, row);
    markup(o->out, "<div><b>");
    html_add_cell_link(o->out, o->linker, inbox, row, "finding",
                       label_of(&room, table_cell(inbox, row, "sentence").text, LONGEST_SENTENCE).data);
    markup(o->out, "</b><p class=\"note\">");
    add_series_name(o, inbox, row);
    markup(o->out, "\xc2\xb7 %s", table_cell(inbox, row, "dates").text);
    if (note.type)
        markup(o->out, " \xc2\xb7 <q>%s</q>", note.text);
    markup(o->out, "</p></div><span class=\"size %s\">%s</span></li>\n",
           !table_cell(inbox, row, "is_open").integer ? "quiet"
           : change > 0                               ? "bad"
                                                      : "good",
           figure_change(change).text);
    o->out->failed |= room.failed;
    buffer_free(&room);
}

void overview_add_findings(struct overview *o, const struct table *inbox, size_t first, size_t end)
{
    if (first >= end)
        return;
    markup(o->out, "<ul class=\"findings\">\n");
    for (size_t i = first; i < end; i++)
        add_finding(o, inbox, table_row(inbox, i));
    markup(o->out, "</ul>\n");
}

static void add_stopped(struct overview *o, const struct table *inbox)
{
    const struct table *all = inbox_section(inbox, "benchmarks");
    if (!table_fact(inbox, "stopped").integer)
        return;
    markup(o->out, "<h2>Stopped recording</h2>\n<ul class=\"findings\">\n");
    for (size_t i = 0; i < table_row_count(all); i++) {
        const struct value *row = table_row(all, i);
        if (!table_cell(all, row, "is_stopped").integer)
            continue;
        markup(o->out, "<li>");
        html_add_badge(o->out, span_of("stopped"));
        markup(o->out, "<p>");
        add_series_name(o, all, row);
        markup(o->out, "has had no run since %.*s.</p></li>\n",
               SPAN_SHOWN(figure_day(table_cell(all, row, "taken_at"))));
    }
    markup(o->out, "</ul>\n");
}

static void add_notice(struct overview *o, const struct table *notices, const struct value *row)
{
    struct value change = table_cell(notices, row, "change"), reason = table_cell(notices, row, "bearing");
    markup(o->out, "<li>");
    html_add_badge(o->out, value_as_span(table_cell(notices, row, "shown")));
    markup(o->out, "<p>");
    add_series_name(o, notices, row);
    if (change.type) {
        markup(o->out, "changed by %s as a whole, which may be the machine's doing.",
               figure_change(value_as_real(change)).text);
    } else {
        markup(o->out, "has no result for ");
        html_add_cell_link(o->out, o->linker, notices, row, "case", table_cell(notices, row, "case").text);
        markup(o->out, reason.type ? ": %s" : ".%s", reason.text);
    }
    markup(o->out, "</p></li>\n");
}

void overview_add_notices(struct overview *o, const struct table *inbox)
{
    const struct table *notices = inbox_section(inbox, "notices");
    size_t count = table_row_count(notices);
    add_stopped(o, inbox);
    if (!count)
        return;
    markup(o->out, "<h2>Also in the last night</h2>\n<ul class=\"findings\">\n");
    for (size_t i = 0; i < count && i < MOST_NOTICES; i++)
        add_notice(o, notices, table_row(notices, i));
    markup(o->out, "</ul>\n");
    if (count > MOST_NOTICES)
        markup(o->out, "<p class=\"note\">Check lists %zu more.</p>\n", count - MOST_NOTICES);
}

struct chart overview_recent_runs(const struct table *inbox, const struct value *series)
{
    const struct table *all = inbox_section(inbox, "benchmarks");
    return (struct chart){inbox_section(inbox, "trends"), "self",
                          .first = (size_t)value_as_integer(table_cell(all, series, "first_point")),
                          .count = (size_t)value_as_integer(table_cell(all, series, "points"))};
}

static void add_card(struct overview *o, const struct table *inbox, const struct table *all,
                     const struct value *row)
{
    struct chart chart = overview_recent_runs(inbox, row);
    const char *metric = table_cell(all, row, "metric").text;
    markup(o->out, "<div class=\"card\"><h3>");
    html_add_cell_link(o->out, o->linker, all, row, "benchmark", table_cell(all, row, "benchmark").text);
    html_add_badge(o->out, value_as_span(table_cell(all, row, "status")));
    markup(o->out, "</h3><p class=\"note\">%s%s%s \xc2\xb7 ", metric,
           table_cell(all, row, "runner").type ? " " : "", table_cell(all, row, "runner").text);
    if (chart.count)
        markup(o->out, "%s%s \xc2\xb7 ",
               figure_cost(
                   table_cell(chart.table, table_row(chart.table, chart.first + chart.count - 1), "self"),
                   table_cell(all, row, "unit").text)
                   .text,
               table_cell(all, row, "of_cases").integer        ? " in all cases"
               : table_cell(all, row, "per_iteration").integer ? " per iteration"
                                                               : "");
    markup(o->out, "%.*s</p>", SPAN_SHOWN(figure_day(table_cell(all, row, "taken_at"))));
    chart.is_small = true;
    if (chart.count > 1)
        chart_add(o->out, &chart);
    markup(o->out, "</div>\n");
}

void overview_add_cards(struct overview *o, const struct table *inbox)
{
    const struct table *all = inbox_section(inbox, "benchmarks");
    markup(o->out, "<h2>%s</h2>\n<div class=\"cards small\">\n",
           figure_plural(table_fact(inbox, "benchmarks").integer, "benchmark").text);
    for (size_t i = 0; i < table_row_count(all); i++)
        add_card(o, inbox, all, table_row(all, i));
    markup(o->out, "</div>\n");
}
