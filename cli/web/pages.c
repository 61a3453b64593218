/* The served pages. Each runs a command's own report, and adds the menus and charts around it. */
#include "cli/web/visit.h"

#include "cli/measure.h"
#include "cli/pictures/chart.h"
#include "cli/pictures/request.h"
#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "cli/web/overview.h"

enum { RUNS_IN_A_CHART = 200 };

static void add_heading(struct visit *visit, const struct table *table, const char *otherwise)
{
    const char *title = span_of(table->title).size ? table->title : otherwise;
    buffer_add_text(&visit->title, title);
    markup(&visit->content, "<h1>%s</h1>\n", title);
    document_add_headers(&visit->content, table);
}

static bool has_cost(const struct table *history, const char *column)
{
    for (size_t i = 0; i < table_row_count(history); i++)
        if (value_as_real(table_cell(history, table_row(history, i), column)) != 0)
            return true;
    return false;
}

static void add_history_charts(struct visit *visit, const struct table *history)
{
    static const char *const charts[][2] = {
        {"self", "Self cost"}, {"share", "Self, as a share of the run"}, {"total", "Total cost"}};
    markup(&visit->content, "<div class=\"cards\">");
    for (size_t i = 0; i < COUNT_OF(charts); i++) {
        if (!has_cost(history, charts[i][0]))
            continue;
        markup(&visit->content, "<div class=\"card\"><h3>%s</h3>", charts[i][1]);
        chart_add(&visit->content, &(struct chart){history, charts[i][0], &visit->linker});
        markup(&visit->content, "</div>");
    }
    markup(&visit->content, "</div>\n");
}

/* With filters it would take a walk of every run, so there is then only the link. The page is whole without
 * it, so a failure is a note. */
static void add_function_history(struct visit *visit)
{
    struct span name = span_of(address_field(&visit->address, "function")), file = {0}, before;
    struct series_request request;
    struct table history = {0};
    struct buffer function = {0}, url = {0};
    struct error failure;
    if (span_split_last(name, "@", &before, &file) && span_contains(file, "/"))
        buffer_format(&function, "%.*s@%s", (int)before.size, before.data, span_base_name(file).data);
    else
        buffer_add(&function, name);
    buffer_add_text(&url, "/history");
    url_add_field(&url, "benchmark", span_of(visit->subject.benchmark));
    url_add_field(&url, "function", buffer_span(&function));
    url_add_measure(&url, &visit->address);
    markup(&visit->content, "<h2><a href=\"%s\">History</a></h2>\n", buffer_text(&url));
    bool ok = call_series_request(&visit->call, &request, &failure);
    request.benchmark = visit->subject.benchmark;
    if (ok && !request.filters.count &&
        (ok = report_history(&visit->call.query, &request, buffer_text(&function), false, RUNS_IN_A_CHART,
                             &history, &failure) &&
              table_load(&history, &failure)))
        add_history_charts(visit, &history);
    if (!ok)
        markup(&visit->content, "<p class=\"note\">It cannot be drawn: %s.</p>\n", failure.message);
    visit->content.failed |= function.failed || url.failed;
    table_free(&history);
    buffer_free(&function);
    buffer_free(&url);
}

static bool show_report(struct visit *visit, struct table *table, struct error *err)
{
    const struct address *address = &visit->address;
    const char *run = address_is(address, "runs check")
                          ? NULL
                          : address_field(address, address_is(address, "diff") ? "new" : "run");
    const char *benchmark = address_field(address, "benchmark");
    if (!benchmark && table_fact(table, "benchmark").type &&
        !(benchmark = arena_copy(&visit->call.query.arena, value_as_span(table_fact(table, "benchmark")))))
        return fail_memory(err);
    if (!table_load(table, err) || !visit_find_subject(visit, run, benchmark, err))
        return false;
    if (address_is(address, "history"))
        table->headers.count -= table->chart_lines; /* The page draws the chart better. */
    add_heading(visit, table, "Runs");
    if (!visit_add_controls(visit, err))
        return false;
    if (address_is(address, "history"))
        add_history_charts(visit, table);
    if (!html_add_sections(&visit->content, table, &visit->linker, err))
        return false;
    if (address_is(address, "function") && (visit->subject.previous || visit->subject.next))
        add_function_history(visit);
    return table_check(table, err);
}

static bool ask_for_sides(struct visit *visit, struct error *err)
{
    buffer_add_text(&visit->title, "Compare");
    markup(
        &visit->content,
        "<h1>Compare two runs</h1>\n<p class=\"header\">Each side is a run's id or name, latest, latest~1, "
        "BENCHMARK@COMMIT, or several runs such as 1..5. <a href=\"/runs\">The list of runs</a> has them "
        "all.</p>\n");
    return visit_add_controls(visit, err);
}

bool page_report(struct visit *visit, struct error *err)
{
    const struct address *address = &visit->address;
    struct call *call = &visit->call;
    if (call->is_for_people && address_is(address, "diff") &&
        !(address_field(address, "base") && address_field(address, "new")))
        return ask_for_sides(visit, err);
    struct table table = {0};
    bool ok =
        visit_parse(visit, address->route, err) && call->command->report(call, &table, err) &&
        (call->is_for_people ? show_report(visit, &table, err) : visit_send_data(visit, &table, false, err));
    table_free(&table);
    return ok;
}

/* The URLs to which a frame's key is added. */
static bool link_frames(struct visit *visit, struct flame_links *out, struct error *err)
{
    static const char *const pages[][2] = {{"/function", "function"}, {"/flame", "focus"}};
    const char *urls[COUNT_OF(pages)];
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        struct buffer url = {0};
        buffer_add_text(&url, pages[i][0]);
        url_add_field(&url, "run", span_of(visit->subject.run));
        url_add_field(&url, "benchmark", span_of(address_field(&visit->address, "benchmark")));
        url_add_field(&url, "base", span_of(i ? address_field(&visit->address, "base") : NULL));
        url_add_measure(&url, &visit->address);
        urls[i] = url.failed
                      ? NULL
                      : arena_format(&visit->call.query.arena, "%s&%s=", buffer_text(&url), pages[i][1]);
        buffer_free(&url);
    }
    *out = (struct flame_links){urls[0], urls[1]};
    return (urls[0] && urls[1]) || fail_memory(err);
}

bool page_flame(struct visit *visit, struct error *err)
{
    const struct address *address = &visit->address;
    struct flame flame = {0};
    struct flame_links links;
    bool ok =
        visit_parse(visit, "flame", err) && flame_of_call(&visit->call, &flame, err) &&
        visit_find_subject(visit, address_field(address, "run"), address_field(address, "benchmark"), err) &&
        link_frames(visit, &links, err);
    if (ok) {
        visit->document_flags = DOCUMENT_FLAME | DOCUMENT_FILLED;
        add_heading(visit, &flame.sides.about, "");
        ok = visit_add_controls(visit, err);
        flame_add_html(&visit->content, &flame, &links);
    }
    flame_free(&flame);
    return ok;
}

bool page_benchmark(struct visit *visit, struct error *err)
{
    const char *benchmark = address_field(&visit->address, "benchmark");
    struct flame_links links;
    struct overview overview = {&visit->call, &visit->content, &visit->linker, &links};
    bool ok = (benchmark || fail(err, "the first page, /, lists the benchmarks",
                                 "this page needs the parameter 'benchmark'")) &&
              visit_parse(visit, "report", err) && overview_open(&overview, err) &&
              visit_find_subject(visit, NULL, benchmark, err);
    if (ok) {
        const struct table *statuses = overview.check.next;
        const struct value *status = table_row(statuses, 0);
        visit->document_flags = DOCUMENT_FLAME;
        buffer_add_text(&visit->title, benchmark);
        overview_add_findings(&overview);
        visit->subject.run = arena_format(&visit->call.query.arena, "%lld",
                                          (long long)table_cell(statuses, status, "run").integer);
        ok = (visit->subject.run || fail_memory(err)) && visit_add_controls(visit, err) &&
             link_frames(visit, &links, err) && overview_add_benchmark(&overview, status, err);
    }
    table_free(&overview.check);
    return ok;
}
