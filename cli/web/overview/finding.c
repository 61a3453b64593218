/* A finding's page: when it began, what it did, and what may have caused it. */
#include "cli/web/overview/overview.h"

#include "cli/pictures/labels.h"
#include "cli/pictures/request.h"
#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/series/decisions.h"
#include "query/series/reports.h"
#include "schema/support/text.h"

enum { SUSPECTS_SHOWN = 10, LONGEST_TITLE = 120 };

static struct value cell(const struct dossier *d, size_t row, const char *name)
{
    return table_cell(&d->rows, table_row(&d->rows, row), name);
}

static size_t history_count(const struct dossier *d)
{
    return table_row_count(&d->rows) < COUNT_OF(d->histories) ? table_row_count(&d->rows)
                                                              : COUNT_OF(d->histories);
}

/* The facts make a chart's runs lead to what it is of. */
static bool read_history(struct overview *o, struct dossier *d, size_t row, struct error *err)
{
    struct table *history = &d->histories[row];
    struct span scope = value_as_span(cell(d, row, "scope"));
    if (span_is_among(scope, "function subtree case")) {
        const char *key = span_is(scope, "case") ? "case" : "function";
        table_add_fact(history, key, cell(d, row, key));
    }
    return report_finding_history(o->q, cell(d, row, "number").integer, ALL_ROWS, history, err);
}

bool dossier_read(struct overview *o, const char *benchmark, const char *id, struct dossier *out,
                  struct error *err)
{
    int64_t number;
    bool ok = overview_judge(o, benchmark, err) && finding_find(o->q, id, &number, err) &&
              report_finding(o->q, number, &out->rows, err);
    /* With filters, only now is it known whose costs are needed. */
    if (ok && !benchmark && o->request.filters.count) {
        benchmark = arena_copy(&o->q->arena, value_as_span(cell(out, 0, "benchmark")));
        table_free(&out->rows);
        ok = (benchmark || fail_memory(err)) && overview_judge(o, benchmark, err) &&
             finding_find(o->q, id, &number, err) && report_finding(o->q, number, &out->rows, err);
    }
    for (size_t i = 0; ok && i < history_count(out); i++)
        ok = read_history(o, out, i, err);
    return ok && (!out->has_evidence || accused_read(o->q, number, &out->accused, err));
}

void dossier_free(struct dossier *dossier)
{
    table_free(&dossier->rows);
    for (size_t i = 0; i < COUNT_OF(dossier->histories); i++)
        table_free(&dossier->histories[i]);
}

static void add_link(struct overview *o, const struct dossier *d, size_t row, const char *column,
                     const char *text)
{
    html_add_cell_link(o->out, o->linker, &d->rows, table_row(&d->rows, row), column, text);
}

/* The columns are those of its run, name, time and commit. The run may have been pruned. */
static void add_night(struct overview *o, const struct dossier *d, const char *title,
                      const char *const columns[4])
{
    if (!cell(d, 0, columns[2]).type)
        return;
    markup(o->out, "<div><dt>%s</dt><dd>%.*s", title, SPAN_SHOWN(figure_day(cell(d, 0, columns[2]))));
    if (cell(d, 0, columns[3]).type)
        markup(o->out, " <code title=\"%s\">%.*s</code>", cell(d, 0, columns[3]).text,
               SPAN_SHOWN(commit_shortened(value_as_span(cell(d, 0, columns[3])))));
    markup(o->out, "<br>");
    add_link(o, d, 0, columns[0], cell(d, 0, columns[1]).text);
    markup(o->out, "</dd></div>");
}

static void add_function(struct overview *o, const struct dossier *d, const char *title, const char *column)
{
    struct buffer room = {0};
    if (!cell(d, 0, column).type)
        return;
    markup(o->out, "<div><dt>%s</dt><dd>", title);
    add_link(o, d, 0, column, label_of(&room, cell(d, 0, column).text, LONGEST_TITLE).data);
    markup(o->out, "</dd></div>");
    o->out->failed |= room.failed;
    buffer_free(&room);
}

static void add_facts(struct overview *o, const struct dossier *d)
{
    bool is_bad = span_is(value_as_span(cell(d, 0, "kind")), "regression");
    markup(o->out, "<dl class=\"facts card\"><div><dt>Finding <code>%s</code></dt><dd>",
           cell(d, 0, "finding").text);
    overview_add_status(o->out, &d->rows, table_row(&d->rows, 0));
    markup(o->out, "</dd></div><div><dt>Benchmark</dt><dd>");
    add_link(o, d, 0, "benchmark", cell(d, 0, "benchmark").text);
    markup(o->out, "<br>%s %s</dd></div>", cell(d, 0, "metric").text, cell(d, 0, "runner").text);
    add_night(o, d, is_bad ? "Last good" : "Last before",
              (const char *[]){"good_run", "good_name", "good_at", "good_commit"});
    add_night(o, d, is_bad ? "First bad" : "First after",
              (const char *[]){"since", "name", "taken_at", "commit"});
    if (span_is(value_as_span(cell(d, 0, "shape")), "creep"))
        markup(o->out, "<div><dt>Crept until</dt><dd>%.*s</dd></div>",
               SPAN_SHOWN(figure_day(cell(d, 0, "until_at"))));
    add_function(o, d, "Case", "case");
    add_function(o, d, "Function", "function");
    add_function(o, d, "Called from", "via");
    markup(o->out, "</dl>\n");
}

/* A link of any other scheme could run a script. */
static void add_decision(struct buffer *out, const struct dossier *d)
{
    struct span link = value_as_span(cell(d, 0, "link"));
    if (!cell(d, 0, "decided_at").type)
        return;
    markup(out, "<p class=\"aside-note\">Decided on %.*s%s%s. ",
           SPAN_SHOWN(figure_day(cell(d, 0, "decided_at"))), cell(d, 0, "decided_by").type ? " by " : "",
           cell(d, 0, "decided_by").text);
    if (cell(d, 0, "note").type)
        markup(out, "<q>%s</q> ", cell(d, 0, "note").text);
    if (span_starts(link, "https://") || span_starts(link, "http://"))
        markup(out, "<a href=\"%s\" rel=\"noreferrer\">%s</a>", link.data, link.data);
    else
        markup(out, "%s", link.data);
    markup(out, "</p>\n");
}

void overview_add_history(struct overview *o, const struct dossier *d)
{
    struct buffer room = {0};
    add_facts(o, d);
    add_decision(o->out, d);
    markup(o->out, "<h%d>History</h%d>\n<div class=\"cards\">", o->level, o->level);
    for (size_t i = 0; i < history_count(d); i++)
        chart_add_cards(
            o->out,
            &(struct chart){&d->histories[i], "self", o->linker, .finding = cell(d, 0, "finding").text},
            label_of(&room, cell(d, i, "about").text, LONGEST_TITLE).data);
    markup(o->out, "</div>\n");
    for (size_t i = 0; i < table_row_count(&d->rows); i++) {
        if (i) {
            markup(o->out, "<p class=\"note\">");
            add_link(o, d, i, "function", label_of(&room, cell(d, i, "about").text, LONGEST_TITLE).data);
            markup(o->out, ": %s.</p>\n", cell(d, i, "bearing").text);
        } else if (cell(d, 0, "bearing").type) {
            markup(o->out, "<p class=\"note sentence\">%s.</p>\n", cell(d, 0, "bearing").text);
        }
    }
    o->out->failed |= room.failed;
    buffer_free(&room);
}

/* A function's finding has its case's result: in the metric of the same name if there is one. */
static bool add_result(struct overview *o, const struct dossier *d, struct error *err)
{
    struct buffer options = {0};
    struct table history = {0};
    struct error lack;
    const char *name = cell(d, 0, "case").text;
    if (!name || span_is(value_as_span(cell(d, 0, "scope")), "case"))
        return true;
    buffer_add_text(&options, "{\"metric\":");
    text_add_json(&options, value_as_span(cell(d, 0, "metric")));
    buffer_add_char(&options, '}');
    struct series_request request = {cell(d, 0, "benchmark").text, buffer_text(&options)};
    bool ok = !options.failed || fail_memory(err);
    o->is_judged = false;
    if (ok && !report_history(o->q, &request, name, true, ALL_ROWS, &history, &lack)) {
        request.options = NULL;
        table_free(&history);
        ok = report_history(o->q, &request, name, true, ALL_ROWS, &history, err) ||
             table_fact(&history, "has_no_cost").type;
    }
    if (ok && table_row_count(&history)) {
        markup(o->out, "<h%d>The result</h%d>\n<div class=\"cards\">", o->level, o->level);
        chart_add_cards(o->out, &(struct chart){&history, "self", o->linker}, name);
        markup(o->out, "</div>\n");
    }
    table_free(&history);
    buffer_free(&options);
    return ok;
}

/* What git cannot tell is a remark, and the rest of the page stands. */
static bool add_suspects(struct overview *o, const struct dossier *d, struct error *err)
{
    struct table suspects = {0};
    struct error lack;
    bool ok = true;
    if (!o->inquiry)
        return true;
    o->is_judged = false;
    markup(o->out, "<h%d>Suspects</h%d>\n", o->level, o->level);
    if (report_suspects(o->q, o->inquiry, &d->accused, SUSPECTS_SHOWN, &suspects, &lack)) {
        markup(o->out, "<p>%s</p>\n", suspects.title);
        document_add_headers(o->out, &suspects);
        for (struct table *section = &suspects; ok && section; section = section->next) {
            if (section != &suspects)
                html_add_heading(o->out, section, o->level + 1);
            ok = html_add_rows(o->out, section, NULL, err);
        }
    } else {
        markup(o->out, "<p class=\"aside-note\">There are none: %s.<br>Hint: %s</p>\n", lack.message,
               lack.hint);
    }
    table_free(&suspects);
    return ok;
}

static bool add_flame(struct overview *o, const struct dossier *d, struct error *err)
{
    const struct accused *a = &d->accused;
    struct flame_request request = {
        {{a->runs[NEW], a->metric, o->request.unit, o->request.filters}, a->runs[BASE]},
        DEFAULT_FLAME_PERCENT / 100};
    struct buffer room = {0};
    if (!a->runs[BASE].count || !a->runs[NEW].count) {
        markup(
            o->out,
            "<p class=\"note\">There are no profiles of those two nights, so there is no flame graph.</p>\n");
        return true;
    }
    bool is_named = a->function && !span_is(span_of(a->scope), "case");
    bool ok = overview_add_flame(
        o, &request, is_named ? label_of(&room, a->function, FLAME_LONGEST_NAME).data : NULL, err);
    o->out->failed |= room.failed;
    buffer_free(&room);
    return ok;
}

bool overview_add_evidence(struct overview *o, const struct dossier *d, struct error *err)
{
    return add_result(o, d, err) && add_suspects(o, d, err) && add_flame(o, d, err);
}
