/* The inbox, and a benchmark's page. */
#include "cli/web/pages/overviews.h"

#include "cli/measure.h"
#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "cli/web/keeper.h"

enum { FINDINGS_OF_A_BENCHMARK = 20 };

static void link_frames_of(void *visit, const struct flame *flame, const struct picture_spec *spec,
                           struct flame_links *out)
{
    link_frames(visit, flame, spec, out);
}

bool visit_start_overview(struct visit *visit, struct overview *out, struct error *err)
{
    *out = (struct overview){&visit->call.query, &visit->content, &visit->linker, 2, link_frames_of};
    return call_series_request(&visit->call, &out->request, err);
}

static bool choose_rows(struct visit *visit, struct inbox_request *out, struct error *err)
{
    const char *view = visit_field(visit, "view"), *typed = visit_field(visit, "page");
    int64_t page = 1;
    bool is_known = !view;
    for (struct span rest = span_of(INBOX_VIEWS), name; span_next(&rest, '|', &name);)
        is_known |= span_equal(name, span_of(view));
    if (!is_known)
        return fail(err, "write one of " INBOX_VIEWS, "there is no view '%s'", view);
    if (typed && !(span_integer(span_of(typed), &page) && page >= 1 && page <= INT32_MAX))
        return fail(err, "write a number from 1", "there is no page '%s' of findings", typed);
    *out = (struct inbox_request){view ? view : "open", (page - 1) * ROWS_ON_A_PAGE, ROWS_ON_A_PAGE};
    return true;
}

static void add_views(struct visit *visit, const struct table *inbox, const char *chosen)
{
    markup(&visit->content, "<nav class=\"pager\" aria-label=\"Findings\">");
    for (struct span rest = span_of(INBOX_VIEWS), name; span_next(&rest, '|', &name);) {
        const char *view = visit_text(visit, "%.*s", SPAN_SHOWN(name));
        struct value count = table_fact(inbox, view);
        if (!count.integer && !span_is(name, chosen) && !span_is(name, "open"))
            continue;
        markup(&visit->content, span_is(name, chosen) ? "<a aria-current=\"true\"" : "<a");
        markup(&visit->content, " href=\"%s\">%s <small>%s</small></a>",
               link_to(visit, "", CARRY_ALL, FIELDS({"view", span_is(name, "open") ? NULL : view})), view,
               figure_count(count).text);
    }
    markup(&visit->content, "</nav>\n");
}

static void add_pages(struct visit *visit, const struct table *inbox, int64_t page)
{
    if (page > 1 || inbox->omitted)
        visit_add_links(
            visit, FIELDS({"Previous page", page > 1 ? link_to(visit, "", CARRY_ALL,
                                                               FIELDS({"page", link_number(visit, page - 1)}))
                                                     : NULL},
                          {visit_text(visit, "%s", figure_plural(inbox->omitted, "more finding").text),
                           inbox->omitted
                               ? link_to(visit, "", CARRY_ALL, FIELDS({"page", link_number(visit, page + 1)}))
                               : NULL}));
}

/* The keeper's inbox is of all benchmarks, by their settings. */
static bool read_inbox(struct visit *visit, struct overview *o, const struct inbox_request *request,
                       struct table *out, struct error *err)
{
    if (visit->call.options.count)
        return overview_read_inbox(o, request, out, err);
    lease_unlock(&visit->lease);
    return keeper_report(&visit->lease, request, out, err);
}

/* It needs no further query, so there is a first page however heavy the runs are. */
static bool add_plain_list(struct visit *visit, struct error *err)
{
    struct table *all = &visit->subject.benchmarks;
    visit_add_absence(
        visit, figure_plural((int64_t)table_row_count(all), "benchmark").text,
        "Judging them together took longer than --time-limit allows. Try again in a moment; each "
        "one's page has its findings.");
    return html_add_rows(&visit->content, all, &visit->linker, err);
}

static bool show_inbox(struct visit *visit, struct error *err)
{
    struct overview o;
    struct inbox_request request;
    struct table inbox = {0};
    if (!visit_start_overview(visit, &o, err) || !choose_rows(visit, &request, err))
        return false;
    if (!table_row_count(&visit->subject.benchmarks)) {
        visit_add_absence(visit, "There are no runs yet", "'profdb import FILE' adds one.");
        return true;
    }
    bool ok = read_inbox(visit, &o, &request, &inbox, err);
    if (ok) {
        visit_add_heading(visit, inbox.title, &inbox);
        add_views(visit, &inbox, request.view);
        overview_add_findings(&o, &inbox, 0, table_row_count(&inbox));
        add_pages(visit, &inbox, request.skip / ROWS_ON_A_PAGE + 1);
        overview_add_notices(&o, &inbox);
        overview_add_cards(&o, &inbox);
    }
    table_free(&inbox);
    return ok || (visit->lease.end == LEASE_LATE && add_plain_list(visit, err));
}

static bool show_benchmark(struct visit *visit, struct error *err)
{
    const char *benchmark = visit_field(visit, "benchmark");
    struct overview o;
    struct table inbox = {0};
    bool ok =
        (benchmark ||
         fail(err, "the first page, /, lists the benchmarks", "this page needs the parameter 'benchmark'")) &&
        visit_start_overview(visit, &o, err) &&
        overview_read_inbox(&o, &(struct inbox_request){"all", 0, FINDINGS_OF_A_BENCHMARK}, &inbox, err);
    if (ok) {
        visit->document_flags = DOCUMENT_FLAME;
        visit_add_heading(visit, visit_text(visit, "%s: %s", benchmark, inbox.title), &inbox);
        overview_add_findings(&o, &inbox, 0, table_row_count(&inbox));
        if (inbox.omitted)
            visit_add_links(
                visit, FIELDS({visit_text(visit, "%s", figure_plural(inbox.omitted, "more finding").text),
                               link_to(visit, "", CARRY_ALL, FIELDS({"view", "all"}))}));
        overview_add_notices(&o, &inbox);
    }
    ok = ok && overview_add_benchmark(&o, &inbox, benchmark, BENCHMARK_WHOLE, err);
    table_free(&inbox);
    return ok;
}

const struct page inbox_page = {"", "report", .own_fields = "view page", .show = show_inbox};
const struct page benchmark_page = {"benchmark", "report", 0, "metric", .show = show_benchmark};
