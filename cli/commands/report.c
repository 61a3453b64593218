#include "cli/measure.h"
#include "cli/pictures/request.h"
#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "cli/web/overview.h"

/* The warehouse is let go between benchmarks, so that an import need not wait for them all. */
static bool add_benchmark(struct overview *overview, const struct value *status, struct error *err)
{
    const struct table *statuses = overview->check.next;
    struct value benchmark = table_cell(statuses, status, "benchmark");
    markup(overview->out, "<section class=\"benchmark\" id=\"%s\"><h2>%s ",
           overview_anchor(benchmark, value_null()).text, benchmark.text);
    html_add_badge(overview->out, value_as_span(table_cell(statuses, status, "status")));
    markup(overview->out, "</h2>\n");
    bool ok = call_unlock(overview->call, err) && call_open(overview->call, WAREHOUSE_READ, err) &&
              overview_add_benchmark(overview, status, err);
    markup(overview->out, "</section>\n");
    return ok;
}

static bool add_page(struct overview *overview, struct error *err)
{
    const struct table *statuses = overview->check.next;
    struct span newest = {0}, time;
    for (size_t i = 0; i < table_row_count(statuses); i++) {
        struct span taken_at = value_as_span(table_cell(statuses, table_row(statuses, i), "taken_at"));
        newest = span_compare(taken_at, newest) > 0 ? taken_at : newest;
    }
    span_split(newest, "T", &newest, &time);
    document_start(overview->out, overview->check.title, DOCUMENT_FLAME);
    markup(overview->out,
           "<header class=\"masthead\"><nav class=\"trail\"><b class=\"brand\">profdb</b><span>/</span>"
           "Report up to %.*s</nav></header>\n<main>\n",
           SPAN_SHOWN(newest));
    overview_add_findings(overview);
    bool ok = table_row_count(statuses) < 2 || overview_add_cards(overview, err);
    for (size_t i = 0; ok && i < table_row_count(statuses); i++)
        ok = add_benchmark(overview, table_row(statuses, i), err);
    markup(overview->out, "</main>\n");
    document_end(overview->out, DOCUMENT_FLAME);
    return ok;
}

static bool write_report(struct call *call, struct error *err)
{
    struct span format;
    struct buffer page = {0};
    struct overview overview = {call, &page};
    bool ok = picture_format(call, "html", &format, err) && overview_open(&overview, err) &&
              add_page(&overview, err) && picture_write(call, &page, err);
    table_free(&overview.check);
    buffer_free(&page);
    return ok;
}

static const struct option options[] = {
    OUTPUT_OPTION,
    {"benchmark", "B", "report on this benchmark only"},
    {0},
};

const struct command report_command = {
    .name = "report",
    .summary = "write one HTML page on the state of every benchmark",
    .details = "It opens with what 'check' finds. Then each benchmark has its trend, the history of each "
               "function that changed, its top functions, and a flame graph of its latest run against those "
               "before the findings.\n"
               "The page needs no other file and no network. A regression does not change the exit status.",
    .examples =
        "profdb report -o report.html\nprofdb report --benchmark parser --metric alloc_space -o memory.html",
    .options = {options, gate_options, SERIES_OPTIONS},
    .run = write_report,
};
