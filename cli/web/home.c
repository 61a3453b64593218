/* The first page. It judges only the benchmarks that it shows, a page of them at a time. */
#include "cli/web/visit.h"

#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "cli/web/overview.h"

static const char benchmarks_sql[] = {
#include "cli/web/benchmarks.sql.inc"
};

enum { BENCHMARKS_ON_A_PAGE = 24 };

struct home {
    struct visit *visit;
    struct table benchmarks; /* all of them */
    size_t page, pages;      /* counted from 1 */
    size_t first, end;       /* the rows that are shown */
};

static bool list_benchmarks(struct home *home, struct error *err)
{
    static const struct column columns[] = {
        {"benchmark", COLUMN_TEXT},
        {"run", COLUMN_RUN, 0, "latest run"},
        {"name", COLUMN_TEXT},
        {"taken_at", COLUMN_TIME, 0, "time"},
        {0},
    };
    struct call *call = &home->visit->call;
    const char *benchmark = call_option(call, "benchmark");
    table_add_columns(&home->benchmarks, columns);
    return runs_check_benchmark(&call->query, benchmark, err) &&
           table_fill(&home->benchmarks, &call->query, benchmarks_sql,
                      PARAMS({"benchmark", value_text(benchmark)},
                             {"metric", value_text(call_option(call, "metric"))}),
                      ALL_ROWS, err) &&
           table_check(&home->benchmarks, err);
}

static bool choose_page(struct home *home, struct error *err)
{
    const char *typed = address_field(&home->visit->address, "page");
    size_t count = table_row_count(&home->benchmarks);
    int64_t page = 1;
    home->pages = (count + BENCHMARKS_ON_A_PAGE - 1) / BENCHMARKS_ON_A_PAGE;
    if (typed && !(span_integer(span_of(typed), &page) && page >= 1 && (uint64_t)page <= home->pages)) {
        (void)fail(err, NULL, "there is no page '%s' of benchmarks", typed);
        error_hint(err, "write a number from 1 to %zu", home->pages);
        return false;
    }
    home->page = (size_t)page;
    home->first = (home->page - 1) * BENCHMARKS_ON_A_PAGE;
    home->end = home->page < home->pages ? home->first + BENCHMARKS_ON_A_PAGE : count;
    return true;
}

static struct value cell(const struct home *home, size_t row, const char *name)
{
    return table_cell(&home->benchmarks, table_row(&home->benchmarks, row), name);
}

static void add_pager(const struct home *home)
{
    struct buffer *out = &home->visit->content;
    markup(out, "<nav class=\"pager\">This page judges benchmarks %zu to %zu of %zu.", home->first + 1,
           home->end, table_row_count(&home->benchmarks));
    for (size_t page = 1; page <= home->pages; page++) {
        struct buffer url = {0};
        buffer_add_text(&url, "/");
        url_add_fields(&url, &home->visit->address, "page");
        url_add_number(&url, "page", (int64_t)page);
        markup(out, page == home->page ? " <a aria-current=\"page\"" : " <a");
        markup(out, " href=\"%s\" title=\"from %s\">%zu</a>", buffer_text(&url),
               cell(home, (page - 1) * BENCHMARKS_ON_A_PAGE, "benchmark").text, page);
        out->failed |= url.failed;
        buffer_free(&url);
    }
    markup(out, "</nav>\n");
}

static bool add_verdicts(const struct home *home, struct error *err)
{
    struct visit *visit = home->visit;
    struct overview overview = {&visit->call, &visit->content, &visit->linker};
    int64_t ids[BENCHMARKS_ON_A_PAGE];
    for (size_t row = home->first; row < home->end; row++)
        ids[row - home->first] = cell(home, row, "run").integer;
    bool ok = runs_of_ids(&visit->call.query, ids, home->end - home->first, &overview.judged, err) &&
              overview_open(&overview, err);
    if (ok && home->pages > 1)
        add_pager(home);
    if (ok)
        overview_add_findings(&overview);
    ok = ok && overview_add_cards(&overview, err);
    table_free(&overview.check);
    return ok;
}

/* It needs no further query, so there is a first page however heavy the runs are. */
static bool add_plain_list(struct home *home, struct error *err)
{
    struct visit *visit = home->visit;
    visit->content.size = 0;
    markup(&visit->content,
           "<h1>%s</h1>\n<p class=\"header\">Judging them together took longer than --time-limit allows. "
           "Each one's page has its findings.</p>\n",
           figure_plural((int64_t)table_row_count(&home->benchmarks), "benchmark").text);
    return html_add_rows(&visit->content, &home->benchmarks, &visit->linker, err);
}

bool page_home(struct visit *visit, struct error *err)
{
    struct home home = {visit};
    bool ok = visit_parse(visit, "report", err) && list_benchmarks(&home, err);
    if (ok && !table_row_count(&home.benchmarks))
        markup(&visit->content, "<h1>There are no runs yet</h1>\n<p class=\"header\"><code>profdb import "
                                "FILE</code> adds one.</p>\n");
    else
        ok = ok && choose_page(&home, err) &&
             (add_verdicts(&home, err) || (visit_is_late(visit) && add_plain_list(&home, err)));
    table_free(&home.benchmarks);
    return ok;
}
