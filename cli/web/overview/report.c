/* The nightly report: the inbox, its findings' pages and the benchmarks' pages, in one file. */
#include "cli/web/overview/report.h"

#include "cli/measure.h"
#include "cli/pictures/labels.h"
#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "cli/web/overview/overview.h"
#include "schema/support/interner.h"

enum {
    MOST_OPEN = 200,
    MOST_SETTLED = 12,
    MOST_WITH_FLAMES = 20,
    FEW_BENCHMARKS = 10,
    LONGEST_HEADING = 320
};

struct report {
    struct call *call;
    struct overview overview;
    struct table inbox;
    size_t open, listed; /* rows of the inbox */
    struct figure anchor;
};

static struct figure anchor_of(const char *kind, struct value name)
{
    struct figure anchor;
    if (strcmp(kind, "finding") == 0)
        snprintf(anchor.text, sizeof anchor.text, "#finding-%.*s", SPAN_SHOWN(value_as_span(name)));
    else
        snprintf(anchor.text, sizeof anchor.text, "#benchmark-%llx",
                 (unsigned long long)hash_bytes(value_as_span(name)));
    return anchor;
}

/* The file has places only for findings and benchmarks. */
static const char *link_within(const struct link_place *place, void *context)
{
    struct report *r = context;
    if (place->kind != LINK_CELL || !span_is_among(span_of(place->column->name), "finding benchmark"))
        return NULL;
    r->anchor = anchor_of(place->column->name, table_cell(place->section, place->row, place->column->name));
    return r->anchor.text;
}

/* So that an import need not wait for the whole report. */
static bool let_writers_in(struct report *r, struct error *err)
{
    return call_unlock(r->call, err) && call_open(r->call, WAREHOUSE_READ, err);
}

static void add_inbox(struct report *r)
{
    struct overview *o = &r->overview;
    int64_t unlisted = table_fact(&r->inbox, "open").integer - (int64_t)r->open;
    markup(o->out, "<h1>%s</h1>\n", r->inbox.title);
    overview_add_findings(o, &r->inbox, 0, r->open);
    if (unlisted > 0)
        markup(o->out, "<p class=\"note\">'profdb findings' lists %s.</p>\n",
               figure_plural(unlisted, "smaller one").text);
    overview_add_notices(o, &r->inbox);
    if (r->listed > r->open)
        markup(o->out, "<h2>The latest that need no decision</h2>\n");
    overview_add_findings(o, &r->inbox, r->open, r->listed);
    overview_add_cards(o, &r->inbox);
}

static bool add_finding(struct report *r, const struct dossier *d, struct error *err)
{
    struct overview *o = &r->overview;
    const struct value *row = table_row(&d->rows, 0);
    struct buffer room = {0};
    markup(o->out, "<section class=\"part\" id=\"%s\"><h2>%s</h2>\n",
           anchor_of("finding", table_cell(&d->rows, row, "finding")).text + 1,
           label_of(&room, table_cell(&d->rows, row, "sentence").text, LONGEST_HEADING).data);
    o->out->failed |= room.failed;
    buffer_free(&room);
    overview_add_history(o, d);
    bool ok = !d->has_evidence || (let_writers_in(r, err) && overview_add_evidence(o, d, err));
    if (table_cell(&d->rows, row, "is_open").integer)
        markup(o->out,
               "<p class=\"note\">To decide: <code>profdb triage %s --as accepted --note WHY</code></p>\n",
               table_cell(&d->rows, row, "finding").text);
    markup(o->out, "</section>\n");
    return ok;
}

static bool add_findings(struct report *r, struct error *err)
{
    struct dossier *all = calloc(r->listed + 1, sizeof *all);
    bool ok = all || fail_memory(err);
    for (size_t i = 0; ok && i < r->listed; i++) {
        const struct value *row = table_row(&r->inbox, i);
        all[i].has_evidence = i < MOST_WITH_FLAMES;
        ok = dossier_read(&r->overview, table_cell(&r->inbox, row, "benchmark").text,
                          table_cell(&r->inbox, row, "finding").text, &all[i], err);
    }
    for (size_t i = 0; all && i < r->listed; i++) {
        ok = ok && add_finding(r, &all[i], err);
        dossier_free(&all[i]);
    }
    free(all);
    return ok;
}

static bool add_benchmarks(struct report *r, struct error *err)
{
    const struct table *all = inbox_section(&r->inbox, "benchmarks");
    bool ok = true, are_many = table_fact(&r->inbox, "benchmarks").integer > FEW_BENCHMARKS;
    size_t shown = 0;
    for (size_t i = 0; ok && i < table_row_count(all); i++) {
        struct value name = table_cell(all, table_row(all, i), "benchmark");
        if (i && strcmp(name.text, table_cell(all, table_row(all, i - 1), "benchmark").text) == 0)
            continue;
        enum benchmark_detail detail = !are_many                    ? BENCHMARK_WHOLE
                                       : shown++ < MOST_WITH_FLAMES ? BENCHMARK_COARSE
                                                                    : BENCHMARK_BRIEF;
        markup(r->overview.out, "<section class=\"part\" id=\"%s\"><h2>%s</h2>\n",
               anchor_of("benchmark", name).text + 1, name.text);
        ok =
            let_writers_in(r, err) && overview_add_benchmark(&r->overview, &r->inbox, name.text, detail, err);
        markup(r->overview.out, "</section>\n");
    }
    return ok;
}

static bool add_page(struct report *r, struct error *err)
{
    const struct table *all = inbox_section(&r->inbox, "benchmarks");
    struct buffer *out = r->overview.out;
    struct span newest = {0};
    for (size_t i = 0; i < table_row_count(all); i++) {
        struct span day = figure_day(table_cell(all, table_row(all, i), "taken_at"));
        newest = span_compare(day, newest) > 0 ? day : newest;
    }
    size_t count = table_row_count(&r->inbox);
    while (r->open < count && table_cell(&r->inbox, table_row(&r->inbox, r->open), "is_open").integer)
        r->open++;
    r->listed = r->open + MOST_SETTLED < count ? r->open + MOST_SETTLED : count;
    document_start(out, r->inbox.title, NULL, DOCUMENT_FLAME);
    markup(out,
           "<header class=\"masthead\"><nav class=\"trail\"><b class=\"brand\">profdb</b><span>/</span>"
           "Report up to %.*s</nav></header>\n<main>\n",
           SPAN_SHOWN(newest));
    add_inbox(r);
    bool ok = add_findings(r, err) && add_benchmarks(r, err);
    markup(out, "</main>\n");
    document_end(out, NULL, DOCUMENT_FLAME);
    return ok;
}

bool report_write(struct call *call, struct buffer *out, struct error *err)
{
    struct report r = {call};
    struct inquiry inquiry = {0};
    const struct linker linker = {link_within, &r};
    const char *repo = call_option(call, "repo");
    r.overview = (struct overview){&call->query, out, &linker, 3, .inquiry = repo ? &inquiry : NULL};
    bool ok = call_series_request(call, &r.overview.request, err) &&
              (!repo || inquiry_open(&inquiry, repo, err)) && call_open(call, WAREHOUSE_READ, err) &&
              overview_read_inbox(&r.overview, &(struct inbox_request){"all", 0, MOST_OPEN}, &r.inbox, err) &&
              add_page(&r, err);
    inquiry_free(&inquiry);
    table_free(&r.inbox);
    return ok;
}
